import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from facesr.enhancing.point_files import PointFile
from facesr.errors import InputError
from facesr.imaging.landmarks import anchors, mirrored
from facesr.imaging.points import Points

THREE = [[17.25, 22.75], [28.5, 23], [22, 34.5]]
FIVE = [*THREE[:2], [22.5, 29], [18, 34], [26, 35]]


def turned(xy, degrees):
    z = np.array(xy) @ [1, 1j] * np.exp(1j * np.radians(degrees))
    return np.c_[z.real, z.imag]


def read(tmp_path, name, text, picture="a.png", encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return [face.xy.tolist() for face in PointFile(tmp_path / name).faces(tmp_path / picture)]


@given(st.floats(0, 360))
def test_left_and_right_may_be_swapped_at_any_roll(ibug, degrees):
    dlib = ibug[[45, 42, 36, 39, 33]]
    for layout, xy, other in [
        ("3", THREE, np.array(THREE)[[1, 0, 2]]),
        ("5", FIVE, np.array(FIVE)[[1, 0, 2, 4, 3]]),
        ("5", FIVE, np.array(FIVE)[[0, 1, 2, 4, 3]]),
        ("dlib 5", dlib, dlib[[2, 3, 0, 1, 4]]),
        ("68", ibug, mirrored(ibug, 1) * [-1, 1]),
    ]:
        for written in (xy, other):
            found = Points.of(turned(written, degrees))
            assert found.layout == layout
            assert_allclose(found.xy, turned(xy, degrees), atol=1e-9)


def test_a_mirrored_face_has_each_point_near_its_namesake(ibug):
    other = mirrored(ibug, 92)
    other += anchors(ibug).mean(axis=0) - anchors(other).mean(axis=0)
    assert np.hypot(*(other - ibug)[17:].T).max() < 6
    assert np.array_equal(mirrored(mirrored(ibug[None], 92), 92)[0], ibug)


def test_each_layout_is_matched_with_the_same_places_of_a_training_face(ibug):
    five = [*anchors(ibug)[:2], *ibug[[30, 48, 54]]]
    for xy in (anchors(ibug), five, ibug[[45, 42, 36, 39, 33]], ibug):
        own, theirs = Points.of(xy).matched(ibug[None])
        assert_allclose(own, theirs[0])
        own, theirs = Points.of(xy).matched(anchors(ibug)[None])
        assert_allclose(own, theirs[0], atol=6)


@pytest.mark.parametrize(
    ("xy", "cause"),
    [
        ([[10, 10], [20, 20], [30, 30.5]], "one line"),
        ([[10, 10], [10, 10], [10, 20]], "one line"),
        ([[10, 10], [10, 10], [10, 10]], "one line"),
        ([[10, 10], [48, 10], [15, 20]], r"\(48, 10\) lies outside"),
        ([[0.3, 0.4], [0.6, 0.4], [0.45, 0.7]], "not in shares"),
        ([[10, 10], [20, 10], [15, np.nan]], "finite"),
        ([[10, 10], [20, 10]], "3, 5 or 68"),
    ],
)
def test_impossible_points_are_refused(xy, cause):
    with pytest.raises(InputError, match=cause):
        Points.of(xy).check((52, 48))


WIDE = "left_eye_x,left_eye_y,right_eye_x,right_eye_y,mouth_x,mouth_y"
ROW = "17.25,22.75,28.5,23,22,34.5"
NAMED = {"mouth_centre": THREE[2], "eye_image_left": THREE[0], "Right Eye": {"x": 28.5, "y": 23}}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.pts", "version: 1\r\nn_points:  3\r\n{\r\n18.25 23.75\r\n29.5 24\r\n23 35.5\r\n}\r\n"),
        ("p.json", json.dumps(THREE)),
        ("P.JSON", json.dumps({"image": "other.png", "size": [48, 52], "landmarks": NAMED})),
        ("p.json", json.dumps({"a.png": THREE, "b.png": FIVE})),
        ("p.json", json.dumps([{"file": "A.PNG", "points": np.ravel(THREE).tolist()}])),
        ("p.json", json.dumps({"faces": [{"points": THREE, "box": {"left": 1}}]})),
        ("p.csv", "x,y\n17.25,22.75\n28.5,23\n22,34.5"),
        ("p.csv", "Case\r\n\r\nPoint;Y;X (px)\nMouth;34,5;22\nEye 1;22,75;17,25\nEye 2;23;28,5"),
        ("p.csv", "point,x,y\n2,22,34.5\n0,17.25,22.75\n1,28.5,23"),
        ("p.csv", f"path,subject,{WIDE}\nb.png,007,oops\na.png,NA,{ROW}"),
        ("p.csv", f"image,points\na,{ROW.replace(',', ' ')}"),
        ("p.csv", "x1,x2,x3,y1,y2,y3\n17.25,28.5,22,22.75,23,34.5"),
        ("p.csv", "17.25,22.75\n28.5,23\n\n22,34.5\n"),
        ("p.csv", "sep=;\nMy points;\n17,25;22,75\n28,5;23\n22;34,5\n;"),
        ("p.csv", f"still,{WIDE}\nb.png,1,1,9,1,5,9\na.png,{ROW}"),
        ("p.csv", f"img,{WIDE}\nb,1,1,9,1,5,9\na,{ROW}"),
        ("p.csv", f"Frame,{WIDE}\nb,1,1,9,1,5,9\na,{ROW}"),
        ("p.csv", f"frame,still,{WIDE}\n0,b.png,1,1,9,1,5,9\n1,a.png,{ROW}"),
        ("p.csv", "posx,posy\n17.25,22.75\n28.5,23\n22,34.5"),
        ("p.txt", "x y\n17.25  22.75\n28.5 23\n22 34.5"),
        ("p.csv", f"b.png,1,1,2,2,3,3\n.\\a.png,{ROW}"),
    ],
)  # fmt: skip
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_points_are_read_however_they_are_saved(tmp_path, name, text, encoding):
    assert read(tmp_path, name, text, encoding=encoding) == [THREE]


@given(st.sampled_from([",", ";", "\t"]), st.booleans(), st.integers(0, 99))
def test_68_points_survive_a_table(tmp_path_factory, ibug, separator, header, seed):
    xy = ibug + np.random.default_rng(seed).normal(0, 0.5, ibug.shape)
    rows = [["x", "y"]] * header + [map(repr, point) for point in xy.tolist()]
    text = "\n".join(map(separator.join, rows))
    text = text if separator == "," else text.replace(".", ",")
    assert read(tmp_path_factory.getbasetemp(), "68.csv", text) == [xy.tolist()]


def test_a_picture_may_have_several_faces(tmp_path):
    assert read(tmp_path, "p.json", json.dumps([THREE, FIVE])) == [THREE, FIVE]
    assert read(tmp_path, "p.csv", f"file,{WIDE}\na.png,{ROW}\na.png,{ROW}") == [THREE] * 2
    rows = [f"{face},{x},{y}" for x, y in THREE for face in "AB"]
    assert read(tmp_path, "p.csv", "\n".join(["face,x,y", *rows])) == [THREE] * 2
    for column, cells in (("face", "AB"), ("score", (0.9, 0.8))):
        rows = [f"{column},{WIDE}", *(f"{cell},{ROW}" for cell in cells)]
        assert read(tmp_path, "p.csv", "\n".join(rows)) == [THREE] * 2


def test_a_name_means_the_picture_in_its_own_folder(tmp_path):
    text = json.dumps({"one\\a.png": THREE, "two/a.png": FIVE})
    assert read(tmp_path, "p.json", text, Path("two", "a.png")) == [FIVE]
    with pytest.raises(InputError, match="no points for it"):
        read(tmp_path, "p.json", text, Path("three", "a.png"))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("p.pts", "n_points: 5\n{\n1 1\n9 1\n5 9\n}", "n_points is 5"),
        ("p.pts", "n_points: 3\n{\n1 1\n9 1\n5 9", "between"),
        ("p.json", "[[1, 1], [9, 1], [5", "not valid JSON"),
        ("p.json", "[[1, 1], [9, 1], [5, null]]", "not a number"),
        ("p.json", "{}", "no points"),
        ("p.csv", "", "no points"),
        ("p.csv", "x,y\n1,1\n9,one\n5,9", "'one' is not a number"),
        ("p.csv", "row,col\n1,1\n1,9\n9,5", "call the columns x"),
        ("p.csv", "top,left\n1,1\n1,9\n9,5", "call the columns x"),
        ("p.csv", "down;across\n1;1\n1;9\n9;5", "call the columns x"),
        ("p.csv", "label,x,y\nnose,5,5\nleft,1,1\nright,9,1", "needs two eyes and the mouth"),
        ("p.csv", "chin,5,9\nleft,1,1\nright,9,1", "needs two eyes and the mouth"),
        ("p.csv", f"bild,{WIDE}\na,{ROW}\nb,{ROW}", "'bild' 'path' if it names pictures"),
        ("p.csv", "1,1,0\n9,1,0\n5,9,0", "line 1"),
        ("p.csv", "17,25,22,75\n28,5,23,0\n22,0,34,5", "line 1"),
        ("p.csv", "name,x,y\neye,1,1\neye,9,1\nnose,5,5", "needs two eyes and the mouth"),
    ],
)
def test_a_file_that_is_unclear_is_refused_with_the_cause(tmp_path, name, text, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read(tmp_path, name, text)
