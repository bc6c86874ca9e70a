from io import BytesIO

import numpy as np
import pytest
from custom_trees import build, cell, custom, photo, points, rejections, save
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageEnhance, ImageOps

from facesr.datasets import DATASETS
from facesr.datasets.copies import search
from facesr.datasets.copies.candidates import find_candidates
from facesr.datasets.copies.keypoints import face_view, find_keypoints
from facesr.datasets.copies.verification import is_copy
from facesr.datasets.leaks import refuse_shared_pictures
from facesr.errors import InputError
from facesr.imaging.landmarks import mirrored


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("FACESR_CACHE", str(tmp_path / "cache"))


def recompressed(image, quality):
    image.save(file := BytesIO(), "JPEG", quality=quality)
    return Image.open(file)


def tinted(image):
    return ImageOps.colorize(image, "#100808", "#ffe0c0", "#b07050")


def copies_among(*images):
    views = [face_view(np.asarray(image), None) for image in images]
    candidates = find_candidates([*map(find_keypoints, views)], np.arange(len(views)))
    return [(c.first, c.second) for c in candidates if is_copy(views[c.first], views[c.second], c)]


# Each takes a picture and its landmarks to those of a copy.
EDITS = {
    "mirrored": lambda image, at: (ImageOps.mirror(image), mirrored(at, image.width)),
    "cropped": lambda image, at: (image.crop((8, 22, 80, 110)), at - [8, 22]),
    "padded": lambda image, at: (ImageOps.expand(image, 25, "white"), at + 25),
    "brightened": lambda image, at: (ImageEnhance.Brightness(image).enhance(1.5), at),
    "greyed": lambda image, at: (ImageOps.mirror(image.getchannel("G")), mirrored(at, 92)),
}


@pytest.mark.parametrize("aligned", [False, True])
@pytest.mark.parametrize("edit", EDITS)
def test_a_copy_under_another_name_stops_the_run(edit, aligned, tmp_path):
    rows = build(tmp_path, people=4, each=2)
    save(original := tinted(photo(1, 1)), tmp_path / "p1/1.png")
    copy, landmarks = EDITS[edit](original, points(1, 1))
    save(copy.resize(original.size) if aligned else copy, tmp_path / "p4/copy.jpg")
    rows.append(["p4/copy.jpg", "p4", "", "", cell(landmarks + 1)])
    with pytest.raises(InputError, match=r"1\.png\) and .*copy\.jpg\) are the same picture"):
        custom(tmp_path / "list.csv", rows, aligned=aligned).pictures(tmp_path / "data", "train")


def test_where_each_picture_is_its_own_subject_the_training_copies_are_left_out(tmp_path):
    images = [photo(1, 1), ImageOps.mirror(photo(2, 1)), photo(3, 1), photo(1, 1), photo(2, 1)]
    for number, image in enumerate(images):
        save(image, tmp_path / f"{number}.png")
    rows = [[f"{n}.png", f"{n}.png", "train" if n < 3 else "test", "", ""] for n in range(5)]
    assert rejections(
        custom(tmp_path / "list.csv", rows, aligned=True), tmp_path / "d", tmp_path
    ) == {
        "0.png": f"a copy of {tmp_path}/3.png",
        "1.png": f"a copy of {tmp_path}/4.png",
    }


@settings(max_examples=25)
@given(
    person=st.integers(1, 38),
    margins=st.tuples(*[st.integers(-12, 12)] * 4),
    scale=st.floats(0.7, 2),
    brightness=st.floats(0.7, 1.3),
    angle=st.integers(-15, 15),
    mirror=st.booleans(),
    quality=st.integers(60, 95),
)
def test_any_mixture_of_edits_is_found(person, margins, scale, brightness, angle, mirror, quality):
    copy = photo(person, 1).rotate(angle, Image.Resampling.BICUBIC)
    copy = ImageOps.scale(copy.crop(tuple(np.add(margins, (0, 0, 92, 112)))), scale)
    copy = ImageEnhance.Brightness(ImageOps.mirror(copy) if mirror else copy).enhance(brightness)
    others = photo(person + 1, 1), photo(person + 2, 1)
    assert copies_among(photo(person, 1), *others, recompressed(copy, quality)) == [(0, 3)]


def test_different_photographs_are_not_copies():
    assert copies_among(*(photo(person, 2) for person in range(1, 41))) == []
    assert copies_among(*(photo(p, number) for p in (1, 2, 3) for number in range(1, 11))) == []


def test_shots_of_someone_who_sat_still_are_all_kept(tmp_path):
    for person in (17, 19, 27):  # ORL's closest.
        for number in range(1, 11):
            save(photo(person, number), tmp_path / f"faces/p{person}/{number}.png")
    assert rejections(custom(tmp_path / "faces", aligned=True), tmp_path / "data", tmp_path) == {}


def test_two_people_in_one_photograph_are_not_copies(tmp_path):
    pair = Image.fromarray(np.hstack([photo(1, 1), photo(2, 1)]))
    save(pair, tmp_path / "a.png")
    save(pair.crop((0, 0, 184, 100)).resize((276, 150)), tmp_path / "b.png")
    beside = (points(2, 1) + np.array([92, 0])) * 1.5
    rows = [["a.png", "a", "", "", cell(points(1, 1))], ["b.png", "b", "", "", cell(beside)]]
    assert rejections(custom(tmp_path / "list.csv", rows), tmp_path / "data", tmp_path) == {}


def folder(root, roles, edit=lambda image: image):
    for person, role in roles.items():
        save(edit(photo(person, 1)), root / f"{role}/{root.name}{person}/1.png")
    return custom(root, aligned=True)


@pytest.mark.parametrize(
    ("role", "use", "leaks"),
    [
        ("probe", "train", True),
        ("gallery", "extra_train", True),
        ("validation_probe", "train", True),
        ("probe", "validation_probe", True),
        ("validation_probe", "validation_probe", False),
        ("train", "train", False),
        ("probe", "probe", False),
    ],
)
def test_only_what_one_folder_holds_out_is_barred_from_another(role, use, leaks, tmp_path):
    tested = folder(tmp_path / "a", {1: role, 2: "train"})
    training = folder(tmp_path / "b", {1: use, 3: "train"}, ImageOps.mirror)
    if leaks:
        with pytest.raises(InputError, match=rf"a1/1\.png \({role}\) and .*b1/1\.png \({use}\)"):
            refuse_shared_pictures(tested, training, tmp_path / "data")
    else:
        refuse_shared_pictures(tested, training, tmp_path / "data")


def test_a_built_in_set_is_compared_with_a_folder_either_way(tmp_path):
    orl, data = DATASETS.create("orl", folds=2), tmp_path / "data"
    mine = folder(tmp_path / "mine", {1: "probe", 2: "train"}, lambda i: i.crop((5, 20, 85, 110)))
    with pytest.raises(InputError, match=r"mine1/1\.png \(probe\) and .*s1/1\.pgm"):
        refuse_shared_pictures(mine, orl, data)
    with pytest.raises(InputError, match=r"s2/1\.pgm \(gallery\) and .*mine2/1\.png \(train\)"):
        refuse_shared_pictures(orl, mine, data)


def test_sets_that_are_not_on_disk_or_are_both_built_in_are_not_read(tmp_path, monkeypatch):
    mine, data = folder(tmp_path / "mine", {1: "probe", 2: "train"}), tmp_path / "data"
    orl, lfw, frgc = map(DATASETS.create, ("orl", "lfw", "frgc"))
    mine.pictures(data, "probe")
    monkeypatch.setattr(search, "find_keypoints", lambda view: pytest.fail("read a picture"))
    for tested, training in [(orl, orl), (mine, lfw), (lfw, mine), (mine, frgc), (frgc, mine)]:
        refuse_shared_pictures(tested, training, data)


def test_the_verdict_is_remembered_until_a_picture_changes(tmp_path, monkeypatch):
    tested = folder(tmp_path / "a", {1: "probe", 2: "train"})
    training = folder(tmp_path / "b", {3: "train", 4: "train"})
    refuse_shared_pictures(tested, training, data := tmp_path / "data")
    described = []
    monkeypatch.setattr(
        search, "find_keypoints", lambda v: described.append(v) or find_keypoints(v)
    )
    refuse_shared_pictures(tested, training, data)
    assert not described
    save(photo(1, 1), tmp_path / "b/train/b4/1.png")
    with pytest.raises(InputError, match=r"b4/1\.png"):
        refuse_shared_pictures(tested, training, data)
