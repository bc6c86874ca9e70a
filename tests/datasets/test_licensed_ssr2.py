import re
import shutil
from collections import Counter

import numpy as np
import pytest
from licensed_trees import build_ssr2, write

from facesr.datasets import DATASETS
from facesr.datasets.base import ROLES, MissingSetError, Picture
from facesr.datasets.licensed import feret
from facesr.datasets.licensed.choice import marked
from facesr.errors import InputError
from facesr.imaging import detector

pytestmark = pytest.mark.xdist_group("licensed_ssr2")

QUALITY, VERIFICATION = map(DATASETS.create, ("multipie", "multipie_verification"))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    data = tmp_path_factory.mktemp("ssr2 sets")
    return data, build_ssr2(data)


def names(protocol, data, role):
    return [picture.name for picture in protocol.pictures(data, role)]


@pytest.mark.parametrize("seed", range(3))
def test_training_is_everyone_who_is_not_tested_validated_or_queried(built, seed):
    data, shots = built
    quality, verification = QUALITY.but(seed=seed), VERIFICATION.but(seed=seed)
    assert names(quality, data, "probe") == [f"multipie/{n:03}_01_01_051_00" for n in range(19, 31)]
    assert names(verification, data, "gallery") == names(quality, data, "probe")
    for role in ("train", "validation_probe"):
        assert names(verification, data, role) == names(quality, data, role)
    people = {role: {shots[n].person for n in names(verification, data, role)} for role in ROLES}
    assert people["probe"] & people["gallery"] == set(range(19, 28))
    assert len(people["validation_probe"]) == 3
    assert not people["validation_probe"] & (people["probe"] | people["gallery"])
    out = people["probe"] | people["gallery"] | people["validation_probe"]
    assert sorted(names(quality, data, "train")) == sorted(
        name for name, shot in shots.items() if shot.person not in out
    )


def test_the_papers_numbers_come_from_sets_of_the_real_size(tmp_path, monkeypatch):
    visitors = {1: range(1, 250), 2: range(84, 287), 3: range(90, 320)}
    for visit, people in visitors.items():
        for person in people:
            folder = tmp_path / f"multipie/session{visit:02}/multiview/{person:03}/01/05_1"
            write(folder / f"{person:03}_{visit:02}_01_051_00.png", "")
    others = [Picture(f"feret/{n}", tmp_path, f"feret/{n % 866}") for n in range(2407)]
    monkeypatch.setattr(feret, "all_frontal", lambda data: others)
    gallery, queries, validation = (
        VERIFICATION.pictures(tmp_path, role) for role in ("gallery", "probe", "validation_probe")
    )
    known = {picture.subject for picture in gallery}
    assert (len(known), len({p.subject for p in queries}), len(queries)) == (249, 341, 341)
    assert Counter(p.name[-12:-10] for p in queries if p.subject in known) == {"02": 104}
    strangers = {p.subject.partition("/")[0] for p in queries if p.subject not in known}
    assert strangers == {"multipie", "feret"}
    assert len({picture.subject for picture in validation}) == len(validation) == 100
    assert names(VERIFICATION.but(seed=1), tmp_path, "probe") != [p.name for p in queries]


@pytest.mark.parametrize("blind", [False, True])
def test_faces_have_68_points_even_where_the_detector_finds_nothing(built, blind, monkeypatch):
    pytest.importorskip("dlib")
    data, shots = built
    pictures = QUALITY.pictures(data, "train")[::9] + QUALITY.pictures(data, "probe")[:4]
    if blind:
        monkeypatch.setattr(detector, "detect_landmarks", lambda image, near: None)
        pictures = [picture for picture in pictures if picture.landmarks is not None]
    assert {picture.name.partition("/")[0] for picture in pictures} == {"feret", "frgc", "multipie"}
    for picture in pictures:
        shot, points = shots[picture.name], QUALITY.landmarks(picture, QUALITY.read(picture))
        error = np.linalg.norm(points - shot.points, axis=1).mean()
        assert error < 0.08 * np.linalg.norm(shot.marks[1] - shot.marks[0])


def test_a_slip_in_the_points_costs_one_picture_but_many_stop_the_run(tmp_path):
    def points(picture):
        if int(picture.name) < slips:
            raise InputError(f"slip in {picture.name}")
        return np.ones((3, 2))

    pictures, slips = [Picture(f"{n:03}", tmp_path, "") for n in range(300)], 2
    assert [p.name for p in marked(pictures, points)] == [p.name for p in pictures[2:]]
    slips = 4
    with pytest.raises(InputError, match="slip in 000"):
        marked(pictures, points)


def test_what_is_absent_is_named(built, tmp_path):
    shutil.copytree(built[0] / "multipie", tmp_path / "multipie")
    assert len(QUALITY.pictures(tmp_path, "probe")) == 12
    missing = [message.split()[0] for message in QUALITY.missing_sets(tmp_path)]
    assert missing == ["FRGC", "Color"]
    with pytest.raises(MissingSetError, match="FERET"):
        QUALITY.pictures(tmp_path, "train")
    (tmp_path / "feret").symlink_to(built[0] / "feret")
    shutil.copytree(built[0] / "frgc", tmp_path / "frgc", ignore=shutil.ignore_patterns("*ing.xml"))
    with pytest.raises(InputError, match=re.escape("found no FRGC_Exp_2.0.1_Training.xml")):
        QUALITY.pictures(tmp_path, "train")
    shutil.rmtree(tmp_path / "multipie/Multi-Pie/data/session02")
    with pytest.raises(InputError, match="found no folders like session02"):
        VERIFICATION.pictures(tmp_path, "probe")
