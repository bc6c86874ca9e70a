"""Each table is read twice: as a dataset's manifest, and as the points of `enhance`."""

import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from facesr.datasets import DATASETS
from facesr.datasets.custom.manifest import read_manifest
from facesr.enhancing.point_files import PointFile
from facesr.errors import InputError

FIVE = [[69, 109], [106, 113], [77, 142], [73, 152], [108, 154]]
ANCHORS = [[69, 109], [106, 113], [90.5, 153]]
CELLS = [str(value) for point in FIVE for value in point]


def columns(parts):
    return [f"{part}_{axis}" for part in parts.split() for axis in "xy"]


CELEBA = columns("lefteye righteye nose leftmouth rightmouth")
NAMED = columns("left_eye right_eye nose mouth_left mouth_right")
NUMBERED = [f"{axis}{number}" for number in range(1, 6) for axis in "xy"]


def table(header, *rows):
    return "\n".join(map(",".join, [header, *rows]))


def celeba_list(*names, header=CELEBA):
    rows = [f"{name} {'  '.join(CELLS)} " for name in names]
    return "\r\n".join([str(len(names)), " ".join(header), *rows, ""])


def read_both(file, text, picture):
    picture.parent.mkdir(parents=True, exist_ok=True)
    picture.touch()
    file.parent.mkdir(exist_ok=True)
    file.write_text(text)
    ((entry,), faults), (face,) = read_manifest(file), PointFile(file).faces(picture)
    assert (faults, entry.path) == ([], str(picture))
    assert_array_equal(entry.landmarks, ANCHORS)
    assert_array_equal(face.xy, FIVE)
    return entry


@pytest.mark.parametrize(
    "text",
    [
        table(["path", "subject", *NAMED], ["a 1.jpg", "ada", *CELLS]),
        table(["path", "subject", *NUMBERED], ["a 1.jpg", "ada", *CELLS]),
        table(["file", "subject", "points"], ["a 1.jpg", "ada", " ".join(CELLS)]),
        table(["image_id", *CELEBA], ["a 1.jpg", *CELLS]),
        table(
            ["path", *(f" {name}(px)" for name in NUMBERED), "subject"], ["a 1.jpg", *CELLS, "ada"]
        ),
        celeba_list("a 1.jpg"),
        celeba_list("a 1.jpg", header=["image_id", *CELEBA]),
    ],
)
def test_five_points_read_in_both_places(text, tmp_path):
    entry = read_both(tmp_path / "list.txt", text, tmp_path / "a 1.jpg")
    assert entry.subject == ("ada" if "ada" in text else "a 1.jpg")


@given(st.sampled_from([CELEBA, NAMED, NUMBERED]), st.permutations(range(15)))
def test_neither_the_order_of_columns_nor_other_coordinates_matter(tmp_path_factory, names, order):
    header = ["path", "subject", "box_x", "box_y", "flip_x", *names]
    row, folder = ["a.jpg", "ada", "1", "2", "no", *CELLS], tmp_path_factory.getbasetemp()
    text = table([header[i] for i in order], [row[i] for i in order])
    (folder / "a.jpg").touch()
    (folder / "any.csv").write_text(text)
    assert_array_equal(read_manifest(folder / "any.csv")[0][0].landmarks, ANCHORS)
    assert_array_equal(PointFile(folder / "any.csv").faces(folder / "a.jpg")[0].xy, FIVE)


@pytest.mark.parametrize(
    ("name", "folder"),
    [
        ("list_landmarks_align_celeba.txt", "img_align_celeba"),
        ("list_landmarks_align_celeba.txt", "img_align_celeba/img_align_celeba"),
        ("Anno/list_landmarks_align_celeba.txt", "Img/img_align_celeba"),
        ("list_landmarks_celeba.txt", "img_celeba"),
    ],
)
def test_celebas_pictures_are_found_where_its_archives_put_them(name, folder, tmp_path):
    other = tmp_path / ("img_celeba" if "align" in name else "img_align_celeba")
    other.mkdir()
    (other / "000001.jpg").touch()
    read_both(tmp_path / name, celeba_list("000001.jpg"), tmp_path / folder / "000001.jpg")


@pytest.mark.parametrize(
    ("names", "dropped"),
    [
        (columns("left_eye right_eye mouth"), ["mouth_y"]),
        (columns("left_eye right_eye mouth"), ["mouth_x", "mouth_y"]),
        (columns("left_eye right_eye mouth"), ["left_eye_x", "left_eye_y"]),
        (CELEBA, ["righteye_x"]),
        (CELEBA, ["nose_x", "nose_y"]),
        (NUMBERED, ["y5"]),
        (NUMBERED, ["x3", "y3"]),
    ],
)
def test_a_missing_column_is_named(names, dropped, tmp_path):
    kept = [name for name in names if name not in dropped]
    text = table(["path", "subject", *kept], ["a.jpg", "ada", *CELLS[: len(kept)]])
    (file := tmp_path / "t.csv").write_text(text)
    for read in (read_manifest, PointFile):
        with pytest.raises(InputError, match=rf"t\.csv: .* but not {', '.join(dropped)}$"):
            read(file)


def test_the_centres_of_the_eyes_and_mouth_come_before_other_points(tmp_path):
    header = ["path", "subject", *columns("nose mouth_top left_eye right_eye mouth")]
    (tmp_path / "a.jpg").touch()
    (tmp_path / "t.csv").write_text(table(header, ["a.jpg", "ada", *CELLS]))
    assert_array_equal(read_manifest(tmp_path / "t.csv")[0][0].landmarks, FIVE[2:])


def test_a_manifests_other_coordinates_are_not_landmarks(tmp_path):
    header = ["path", "subject", "x1", "y1", "x2", "y2", "crop_x", "crop_y"]
    (tmp_path / "a.jpg").touch()
    (tmp_path / "t.csv").write_text(table(header, ["a.jpg", "ada", *CELLS[:6]]))
    assert read_manifest(tmp_path / "t.csv")[0][0].landmarks is None


@pytest.mark.parametrize(
    "text",
    [
        table(["path", *NAMED], ["ada_1.jpg", *CELLS]),
        table(["image_id", "person", *CELEBA], ["a.jpg", "ada", *CELLS]),
        celeba_list("ada/1.jpg", "bo/1.jpg"),
    ],
)
def test_only_in_celebas_own_list_are_pictures_taken_for_people(text, tmp_path):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(InputError, match="needs a column 'subject'"):
        read_manifest(tmp_path / "t.csv")


def test_a_celeba_list_gives_the_faces_of_its_points_and_so_does_its_split(tmp_path):
    orl, data, lines = DATASETS.create("orl"), tmp_path / "data", ["12", " ".join(CELEBA)]
    originals = orl.pictures(data, "gallery")[:12]
    for i, picture in enumerate(originals):
        Image.fromarray(orl.read(picture)).save(tmp_path / f"{i:06}.png")
        xy = picture.landmarks
        five = np.array([xy[36:42].mean(axis=0), xy[42:48].mean(axis=0), *xy[[30, 48, 54]]])
        lines.append(f"{i:06}.png  {'  '.join(map(str, five.flat))}")
    (tmp_path / "list.txt").write_text("\n".join(lines))
    first = DATASETS.create("folder", path=tmp_path / "list.txt")
    split = first.listings(data)["split"]
    with (tmp_path / "split.csv").open("w", newline="") as file:
        csv.writer(file).writerows([split, *zip(*split.values(), strict=True)])
    again = DATASETS.create("folder", path=tmp_path / "split.csv")
    for one, other, original in zip(first.usable(data), again.usable(data), originals, strict=True):
        assert_array_equal(first.face(one), again.face(other))
        assert_allclose(one.landmarks[2], original.landmarks[[48, 54]].mean(axis=0))
    names = [[p.name for p in each.pictures(data, "probe")] for each in (first, again)]
    assert names[0] == names[1] != []
