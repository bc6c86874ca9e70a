import re
import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from licensed_trees import ORL, TINT, Shot, build_all, write_mat
from numpy.testing import assert_allclose

from facesr.datasets import DATASETS
from facesr.datasets.base import ROLES, MissingSetError, Picture
from facesr.datasets.licensed.annotations import as_points
from facesr.datasets.licensed.choice import draw, draw_per_subject
from facesr.datasets.licensed.folders import find
from facesr.datasets.protocol import check_protocol
from facesr.errors import InputError
from facesr.imaging import detector
from facesr.imaging.colour import stack_faces

pytestmark = pytest.mark.xdist_group("licensed")

FRGC, CASPEAL, AR, IJBA = map(DATASETS.create, ("frgc", "caspeal", "ar", "ijba"))
DICTIONARY = {"feret": 18, "multipie": 12}
EXPECTED = {
    FRGC: {
        "train": DICTIONARY,
        "extra_train": {"ar": 40},
        "gallery": {"frgc": 5, "meds": 3},
        "probe": {"frgc": 10},
    },
    CASPEAL: {
        "train": DICTIONARY,
        "extra_train": {"ar": 40},
        "gallery": {"caspeal": 6},
        "probe": {"caspeal": 12},
    },
    AR: {"train": DICTIONARY, "probe": {"ar": 40}},
    IJBA: {"train": {"ar": 40}, "wild_probe": {"ijba": 3}, "small_probe": {"ijba": 2}},
}
USES = {
    "feret": (FRGC, "train"),
    "multipie": (FRGC, "train"),
    "frgc": (FRGC, "probe"),
    "meds": (FRGC, "gallery"),
    "caspeal": (CASPEAL, "gallery"),
    "ar": (AR, "probe"),
    "ijba": (IJBA, "wild_probe"),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    data = tmp_path_factory.mktemp("licensed sets")
    return data, build_all(data)


@pytest.fixture
def data(built):
    return built[0]


@pytest.fixture
def shots(built):
    return built[1]


@pytest.fixture
def own(data, tmp_path):
    """Return a function that gives a data folder in which one set may be changed."""

    def copy(key):
        shutil.copytree(data / key, tmp_path / key)
        for other in USES.keys() - {key}:
            (tmp_path / other).symlink_to(data / other)
        return tmp_path

    return copy


def listed(data, key):
    protocol, role = USES[key]
    return [p for p in protocol.pictures(data, role) if p.name.startswith(f"{key}/")]


def assert_is_the_face(face, shot, likeness=0.97):
    truth, face = ORL.face(shot.original).ravel(), np.atleast_3d(face)
    same, mirrored = (np.corrcoef(f.ravel(), truth)[0, 1] for f in (face[..., 0], face[:, ::-1, 0]))
    assert same > max(likeness, mirrored)


@pytest.mark.parametrize("protocol", EXPECTED, ids=lambda protocol: type(protocol).__name__)
def test_each_role_has_its_own_sets_and_needs_no_other(protocol, data, shots, tmp_path):
    roles = {}
    for role in ROLES:
        sets = EXPECTED[protocol].get(role, {})
        (tmp_path / role).mkdir()
        for key in sets:
            (tmp_path / role / key).symlink_to(data / key)
        pictures = protocol.pictures(tmp_path / role, role)
        assert Counter(p.name.partition("/")[0] for p in pictures) == sets
        # One subject for each person, and one person for each subject.
        pairs = {(p.subject, shots[p.name].person) for p in pictures}
        assert len(pairs) == len(dict(pairs)) == len({person for _, person in pairs})
        assert all(p.subject.partition("/")[0] == p.name.partition("/")[0] for p in pictures)
        if pictures:
            roles[role] = pictures
    check_protocol(roles)


@pytest.mark.parametrize("key", ["feret", "multipie", "frgc", "meds", "ar"])
def test_a_sets_own_points_register_the_face_without_dlib(key, data, shots, monkeypatch):
    monkeypatch.delattr(detector, "models")
    gallery = FRGC.pictures(data, "gallery") if key == "frgc" else []
    for picture in listed(data, key) + gallery:
        shot = shots[picture.name]
        # The middle of the mouth's corners, in AR's markup, is not quite that of the lips.
        markup = key == "ar" and int(picture.name[-2:]) >= 14
        assert_is_the_face(FRGC.face(picture), shot, 0.75 if markup else 0.97)
        if markup:
            truth = [*shot.marks[:2], shot.points[[48, 54]].mean(axis=0)]
            assert_allclose(picture.landmarks, truth, atol=0.01)


def test_points_may_have_the_decimal_commas_of_a_spreadsheet():
    assert as_points(["1,5", "2.25", "3", "-4,0"]).tolist() == [[1.5, 2.25], [3, -4]]


def test_colours_keep_their_order_and_grey_pictures_join_them(data):
    for key in ("feret", "ar"):
        colour = FRGC.face(listed(data, key)[0]).mean(axis=(0, 1))
        assert_allclose(colour / colour[0], TINT, atol=0.01)
    faces = [FRGC.face(picture) for picture in listed(data, "meds")]
    assert {face.ndim for face in faces} == {2, 3}
    assert stack_faces(faces).shape == (len(faces), 67, 67, 3)


def test_frgc_probes_are_uncontrolled_and_never_in_the_controlled_list(own, shots):
    data = own("frgc")
    (query,) = data.glob("frgc/**/*Query.xml")
    query.write_text(re.sub(r"00031d[3456]", "00031d1", query.read_text()))
    for seed in range(4):
        gallery, probes = (FRGC.but(seed=seed).pictures(data, r) for r in ("gallery", "probe"))
        assert {shots[p.name].number for p in gallery} <= {1, 2}
        assert {shots[p.name].number for p in probes} <= {3, 4, 5}
        assert Counter(shots[p.name].person for p in probes) == {32: 2, 33: 2, 34: 2, 35: 2}


def test_the_seed_changes_the_choice(data):
    first, again, other = (
        [p.name for p in FRGC.but(seed=seed).pictures(data, "train")] for seed in (0, 0, 1)
    )
    assert first == again != other


@given(st.permutations(range(24)), st.sets(st.integers(0, 23)), st.integers(0, 9))
def test_choices_ignore_order_and_prefer_pictures_with_points(order, labelled, seed):
    def choose(numbers):
        pictures = [Picture(str(n), Path(), str(n % 6)) for n in numbers]
        chosen = draw_per_subject(
            pictures, 2, seed, lambda p: np.ones((3, 2)) if int(p.name) in labelled else None
        )
        return [int(p.name) for p in chosen], [p.name for p in draw(pictures * 2, 5, seed)]

    chosen, drawn = choose(order)
    assert (chosen, drawn) == choose(range(24))
    assert len(set(drawn)) == 5
    for subject in range(6):
        theirs = set(range(subject, 24, 6))
        assert len(theirs & set(chosen)) == 2
        assert len(theirs & labelled & set(chosen)) == min(2, len(theirs & labelled))


@given(st.lists(st.tuples(st.floats(-1e4, 1e4), st.integers(0, 9999)), min_size=1))
def test_points_are_read_as_written(points):
    assert as_points(str(v) for point in points for v in point).tolist() == list(map(list, points))


@pytest.mark.parametrize("key", USES)
def test_top_folders_links_and_archive_litter_change_nothing(key, data, own):
    moved = own(key)
    inner = next(iter(tops)) if len(tops := list((moved / key).iterdir())) == 1 else moved / key
    inner.rename(moved / "inner")
    shutil.rmtree(moved / key, ignore_errors=True)
    (moved / "inner").rename(moved / key)
    expected = [picture.name for picture in listed(data, key)]
    assert [picture.name for picture in listed(moved, key)] == expected

    (moved / key).rename(moved / "disk")
    (moved / key / "my [copy]/__MACOSX/session01/multiview/999/01").mkdir(parents=True)
    (moved / key / "my [copy]/set").symlink_to(moved / "disk")
    (moved / key / "loop").symlink_to(moved / key)
    assert [picture.name for picture in listed(moved, key)] == expected


@pytest.mark.parametrize("key", USES)
def test_an_absent_set_says_where_to_apply_and_where_it_goes(key, data, tmp_path):
    for other in USES.keys() - {key}:
        (tmp_path / other).symlink_to(data / other)
    message = f"is missing.* https?://.* {re.escape(str(tmp_path / key))}$"
    with pytest.raises(MissingSetError, match=message):
        listed(tmp_path, key)
    (tmp_path / key).mkdir()
    with pytest.raises(MissingSetError, match=message):
        listed(tmp_path, key)
    (tmp_path / key / "archive.tar").touch()
    with pytest.raises(InputError, match=f"{key}: found no .*Unpack"):
        listed(tmp_path, key)


def test_a_file_is_found_once_beside_thumbnails_and_a_second_link(tmp_path):
    (tmp_path / "set/@eaDir/1.jpg").mkdir(parents=True)
    (tmp_path / "set/1.jpg").touch()
    (tmp_path / "shortcut").symlink_to("set")
    assert find(tmp_path, r"\d\.jpg") == [tmp_path / "set/1.jpg"]


def edit(old, new):
    return lambda path: path.write_text(re.sub(old, new, path.read_text()))


def cut(path):
    path.write_bytes(path.read_bytes()[:150])


def rename(suffix):
    return lambda path: path.rename(path.with_suffix(suffix))


def other_eye(match):
    return "Left" if match[0] == "Right" else "Right"


@pytest.mark.parametrize(
    ("key", "files", "damage", "message"),
    [
        ("feret", "00001_*.xml", edit("Left|Right", other_eye), r"00001_.*\.xml: .*right eye"),
        ("feret", "00001_*.xml", cut, r"00001_.*\.xml: not XML"),
        ("feret", "00001_*.xml", Path.unlink, r"found no 00001_.*\.xml"),
        ("feret", "00001_*.bz2", cut, r"00001_.*\.bz2: cannot be unpacked"),
        ("multipie", "019_*.mat", cut, r"_lm\.mat: not a MATLAB file"),
        ("multipie", "019_*.mat", lambda p: write_mat(p, "pts", np.ones((39, 2))), "mat: .*68"),
        ("multipie", "019_*.png", Path.unlink, r"found no .*019_.*\.png"),
        ("frgc", "00031d4.jpg", Path.unlink, r"Query\.xml: lists 00031d4"),
        ("frgc", "*Query.xml", edit("file-name", "file"), r"Query\.xml: no presentation"),
        ("frgc", "*Metadata.xml", edit("nd1R", "R"), r"Metadata\.xml: no recording_id"),
        ("frgc", "*Metadata.xml", edit('x="', 'x="?'), r"xml, recording nd1R\d+: not pairs"),
        ("frgc", "*Metadata.xml", cut, r"Metadata\.xml: not XML"),
        ("frgc", "*Metadata.xml", edit("Left|Right", other_eye), r"Metadata\.xml.*smaller x"),
        ("ijba", "train_1.csv", edit("FACE_YAW", "YAW"), r"train_1\.csv: no header"),
        ("meds", "*.csv", rename(".xls"), r"\.xls: save it as image_landmarks\.csv"),
        ("meds", "*.csv", edit("Frontal", "F"), r"\.csv, line 2: unknown label"),
        ("meds", "*.csv", edit("Frontal", "Left Angle"), r"\.csv: no picture has the label"),
        ("meds", "*.csv", edit(r"(?m),[\d.]+$", ",1"), r"\.csv, line \d+: the mouth is not below"),
        ("caspeal", "FaceFP_2.txt", edit("\t", " 7 "), r"FaceFP_2\.txt, line 1: should be"),
        ("caspeal", "Gallery.txt", edit(".", ""), r"Gallery\.txt: lists no pictures"),
        ("ar", "m-001-1.raw", cut, r"m-001-1\.raw: 150 bytes"),
        ("ar", "m-001-1.raw", rename(".raw.Z"), r"raw\.Z: still packed"),
        ("ar", "m-001-14.pts", edit("}", "1 2\n}"), r"14\.pts: 23 points"),
        ("ijba", "train_1.csv", edit(",184,", ",wide,"), r"train_1\.csv, line 2: .*wide"),
        ("ijba", "train_1.csv", edit(",184,", ",,"), r"train_1\.csv, line 2: .*no box"),
    ],
)
def test_a_faulty_file_is_named_with_the_cause(key, files, damage, message, own):
    data = own(key)
    for path in list((data / key).rglob(files)):
        damage(path)
    with pytest.raises(InputError, match=message):
        FRGC.read(listed(data, key)[0])


@pytest.mark.parametrize(
    ("key", "files", "remove"),
    [
        ("feret", "00001_*.xml", edit("<(Left|Right|Nose|Mouth)[^>]*>", "")),
        ("multipie", "*.mat", Path.unlink),
        ("ar", "*.mat", Path.unlink),
    ],
)
def test_the_detector_stands_in_for_absent_points(key, files, remove, own):
    pytest.importorskip("dlib")
    data = own(key)
    for path in list((data / key).rglob(files)):
        remove(path)
    picture = listed(data, key)[0]
    assert picture.landmarks is None
    person = {"feret": 1, "multipie": 19, "ar": 36}[key]
    layout = (3, (768, 576), (230, 110)) if key == "ar" else ()
    image = FRGC.read(picture)
    candidates = [Shot(person, number, *layout) for number in (1, 2, 3)]
    (shot,) = (shot for shot in candidates if np.array_equal(shot.image(), image))
    assert_is_the_face(FRGC.face(picture), shot, 0.9)


def test_caspeal_keeps_its_eyes_and_takes_the_mouth_from_the_detector(data, shots):
    pytest.importorskip("dlib")
    for picture in CASPEAL.pictures(data, "gallery") + CASPEAL.pictures(data, "probe"):
        shot, points = shots[picture.name], CASPEAL.landmarks(picture, CASPEAL.read(picture))
        assert_allclose(points[:2], shot.marks[:2].round())
        assert_is_the_face(CASPEAL.face(picture), shot)
    with pytest.raises(InputError, match=r"\.tif: the detector finds no face at the marked eyes"):
        CASPEAL.face(replace(picture, landmarks=np.array([[5, 280], [25, 280]])))


@pytest.mark.parametrize("blind", [False, True])
def test_ijba_has_68_points_even_where_the_detector_finds_nothing(blind, data, shots, monkeypatch):
    pytest.importorskip("dlib")
    wild, small = IJBA.pictures(data, "wild_probe"), IJBA.pictures(data, "small_probe")
    assert [[shots[p.name].person for p in role] for role in (wild, small)] == [[1, 2, 3], [4, 5]]
    if blind:
        monkeypatch.setattr(detector, "detect_landmarks", lambda image, near: None)
    for picture in wild + small + ([] if blind else IJBA.pictures(data, "train")[:2]):
        shot, points = shots[picture.name], IJBA.landmarks(picture, IJBA.read(picture))
        error = np.linalg.norm(points - shot.points, axis=1).mean()
        assert error < 0.08 * np.linalg.norm(shot.marks[1] - shot.marks[0])
