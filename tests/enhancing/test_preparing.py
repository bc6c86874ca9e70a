import os
import shutil
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from facesr.datasets import DATASETS
from facesr.enhancing import enhance, preparing, upscaling
from facesr.errors import InputError
from facesr.methods.framework.model import Model


def test_a_few_faces_of_the_users_own_are_enough(manifest, clean, truth, points):
    result = enhance(clean, points, faces=manifest, settings={"overlap": 2})
    assert result.record["training_set"]["faces"] == 8
    rows, columns = (slice(4 * span.start, 4 * span.stop) for span in result.faces[0].box)
    ours, bicubic = (
        np.mean((each - truth[rows, columns].astype(float)) ** 2)
        for each in (result.faces[0].pixels, result.faces[0].bicubic)
    )
    assert ours < bicubic


def test_faces_are_prepared_again_only_if_they_or_the_cache_have_changed(manifest, monkeypatch):
    calls, prepare = [], preparing._prepare
    monkeypatch.setattr(preparing, "_prepare", lambda *given: calls.append(1) or prepare(*given))

    def digest():
        return preparing.training_faces(str(manifest)).description["sha256"]

    first = digest()
    assert (digest(), len(calls)) == (first, 1)
    (file,) = preparing.cache_folder().glob("faces-*")
    content = bytearray(file.read_bytes())
    content[len(content) // 2] ^= 1
    file.write_bytes(content)
    assert (digest(), len(calls)) == (first, 2)
    os.truncate(file, 100)
    assert (digest(), len(calls)) == (first, 3)
    Image.open(manifest.with_name("3.png")).point(lambda v: v // 2).save(
        manifest.with_name("3.png")
    )
    assert digest() != first


def test_a_picture_that_keeps_its_size_and_date_is_still_seen_to_change(manifest):
    file = manifest.with_name("3.png")
    image = Image.open(file).copy()
    image.save(file, "BMP")
    first, status = preparing.training_faces(str(manifest)).images, file.stat()
    image.point(lambda v: v // 2).save(file, "BMP")
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    again = preparing.training_faces(str(manifest)).images
    assert file.stat().st_size == status.st_size
    assert np.abs(again[3] - first[3] / 2).max() < 2


def test_a_full_disk_costs_only_the_cache(manifest, room):
    with room(50_000):
        uncached = preparing.training_faces(str(manifest)).description
    assert not list(preparing.cache_folder().glob("*faces-*"))
    assert preparing.training_faces(str(manifest)).description == uncached


def test_the_built_in_faces_need_no_cache(tmp_path, monkeypatch):
    expected = preparing.training_faces("orl").description
    monkeypatch.setenv("FACESR_CACHE", shutil.copy(__file__, tmp_path))
    assert preparing.training_faces("orl").description == expected


def test_another_edition_of_lfw_is_refused(tmp_path, monkeypatch, inputs):
    monkeypatch.setenv("FACESR_DATA", str(tmp_path))
    for picture in DATASETS.create("lfw").pictures(tmp_path, "train"):
        picture.path.parent.mkdir(parents=True)
        picture.path.symlink_to(inputs / "clean.png")
    with pytest.raises(InputError, match="original edition"):
        preparing.training_faces("lfw")


@pytest.mark.parametrize("between_the_eyes", [11, 44], ids=["warped", "tiles"])
def test_the_uncertainty_is_learnt_on_people_whom_the_twin_has_not_seen(
    clean, truth, points, monkeypatch, between_the_eyes
):
    subjects = [picture.subject for picture in preparing._listing("orl")[2]]
    shades = np.unique(subjects, return_inverse=True)[1].astype(np.uint8)
    faces, seen = preparing.training_faces("orl"), []
    flat = replace(faces, images=np.zeros_like(faces.images) + shades[:, None, None])

    def note(pairs):
        seen.append(set(pairs.large.mean(axis=(1, 2)).round()))

    def fit(name, pairs, degradation, **settings):
        note(pairs)
        return real_fit("bicubic", pairs, degradation)

    real_fit = upscaling.fit
    monkeypatch.setattr(upscaling, "training_faces", lambda _: flat)
    monkeypatch.setattr(upscaling, "_exposed_like", lambda *given: given[-1])  # Shades stay.
    monkeypatch.setattr(upscaling, "fit", fit)
    monkeypatch.setattr(Model, "calibrated", lambda self, pairs, hidden: note(pairs))
    given = (clean, points) if between_the_eyes == 11 else (truth, 4 * points)
    enhance(*given, uncertainty=True)
    everyone, fitted, spare = seen
    assert (len(fitted), len(spare), fitted | spare) == (32, 8, everyone)
