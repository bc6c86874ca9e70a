import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from facesr.datasets import DATASETS
from facesr.enhancing import enhance, preparing
from facesr.imaging.landmarks import anchors


@pytest.fixture
def manifest(tmp_path, monkeypatch):
    """Eight faces at twice their size, half of them with only three points."""
    monkeypatch.setenv("FACESR_CACHE", str(tmp_path / "cache"))
    orl, rows = DATASETS.create("orl"), ["path,subject,points"]
    for i, picture in enumerate(orl.pictures(Path("no-data"), "gallery")[:8]):
        Image.fromarray(orl.read(picture)).resize((184, 224)).save(tmp_path / f"{i}.png")
        xy = 2 * (anchors(picture.landmarks) if i % 2 else picture.landmarks) + 0.5
        rows.append(f"{i}.png,{i},{' '.join(map(str, xy.flat))}")
    (tmp_path / "faces.csv").write_text("\n".join(rows))
    return tmp_path / "faces.csv"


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


def test_a_full_disk_costs_only_the_cache(manifest, room):
    with room(50_000):
        uncached = preparing.training_faces(str(manifest)).description
    assert not list(preparing.cache_folder().glob("*faces-*"))
    assert preparing.training_faces(str(manifest)).description == uncached


def test_the_built_in_faces_need_no_cache(tmp_path, monkeypatch):
    expected = preparing.training_faces("orl").description
    monkeypatch.setenv("FACESR_CACHE", shutil.copy(__file__, tmp_path))
    assert preparing.training_faces("orl").description == expected
