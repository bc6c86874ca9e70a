import os
import shutil
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from custom_trees import build, cell, custom, photo, points, rejections, roles_of, save
from licensed_trees import Shot, write
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from facesr.datasets import DATASETS
from facesr.datasets.custom import listing, survey
from facesr.errors import InputError
from facesr.imaging import detector
from facesr.imaging.landmarks import anchors


@pytest.fixture
def root(tmp_path):
    return tmp_path / "my faces 人脸"


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def rows(root):
    return build(root)


@pytest.fixture
def no_detector(monkeypatch):
    monkeypatch.setattr(detector, "find_spec", lambda name: None)


def test_a_manifest_needs_no_detector_and_gives_the_faces(root, rows, data, no_detector):
    dataset = custom(root / "list.csv", rows)
    pictures = dataset.usable(data)
    assert len(pictures) == 30
    for picture in pictures[::7]:
        person, number = int(picture.subject[1:]), int(picture.path.stem)
        assert (picture.name, picture.group) == (f"p{person}/{number}.png", "ab"[person % 2])
        assert_array_equal(dataset.face(picture), Shot(person, number).face())
    roles = roles_of(dataset, data)
    assert roles.pop("extra_train") == roles["train"]
    assert roles.pop("wild_probe") == roles["probe"]
    assert sum(map(len, roles.values())) == 30
    assert (dataset.frame_shape(data), dataset.frame_eye_distance(data)) == ((67, 67), 40)


def test_order_place_and_spelling_change_nothing(root, rows, data, tmp_path):
    expected = roles_of(custom(root / "list.csv", rows), data)
    moved = root.rename(tmp_path / "elsewhere")
    typed = [["..\\" + row[0].upper().replace("/", "\\"), *row[1:]] for row in reversed(rows)]
    assert roles_of(custom(moved / "lists/list.csv", typed), data) == expected


def test_subjects_stay_text_and_their_spellings_are_one_person(root, rows, data):
    spellings = {"p1": ["Zoë", "ZOE\u0308", "zoë"], "p2": ["007"] * 3, "p3": ["7"] * 3}
    for index, row in enumerate(rows):
        row[1] = spellings.get(row[1], ["NA" if row[1] == "p4" else row[1]] * 3)[index % 3]
    (root / "p1").rename(root / unicodedata.normalize("NFD", "é"))
    rows = [[row[0].replace("p1/", "é/"), *row[1:]] for row in rows]
    subjects = {picture.subject for picture in custom(root / "list.csv", rows).usable(data)}
    assert len(subjects) == 10
    assert {"007", "7", "NA"} < subjects


def test_named_points_take_decimal_commas_and_either_order_of_eyes(root, rows, data):
    truth = anchors(points(1, 1))
    named = "Left Eye X;left_eye_y;right-eye-x;right_eye_y;mouth_x;mouth_y"
    for order in ([0, 1, 2], [1, 0, 2]):
        cells = ";".join(map(str, truth[order].flat)).replace(".", ",")
        write(root / "list.csv", f"Batch 1\n\nPath;Subject;{named}\np1/1.png;A;{cells}\n")
        assert_array_equal(custom(root / "list.csv").usable(data)[0].landmarks, truth)


def test_the_saved_split_reads_back_exactly(root, rows, data, tmp_path):
    odd = {"p1": "=1+1", "p2": "-", "p3": "'@home", "p4": "'t Hart"}
    for row in rows:
        row[1] = odd.get(row[1], row[1]).replace("'@", "''@")
    rows[0][4] = cell(points(1, 1) - [10 / 3 + points(1, 1)[0, 0], 0])
    rows[5][4] = cell(anchors(points(2, 3)))
    write(root / rows[7][0], "damaged")
    first = custom(root / "list.csv", rows, seed=3)
    table = first.listings(data)["split"]
    assert table["points"][0].startswith("-3.33")
    guarded = [[f"'{c}" if c[:1] in set("=+-@") else c for c in cells] for cells in table.values()]
    again = custom(tmp_path / "results/split.csv", zip(*guarded, strict=True), list(table))
    assert roles_of(again, data) == roles_of(first, data)
    assert set(odd.values()) < {picture.subject for picture in again.usable(data)}
    for one, other in zip(first.usable(data), again.usable(data), strict=True):
        assert one.path == other.path
        assert_array_equal(one.landmarks, other.landmarks)


def test_every_fault_is_listed_at_once(root, rows, data):
    rows[0][0], rows[1][1], rows[2][2] = "p1/gone.png", " ", "tset"
    rows[3][4], rows[4][4], rows[5][:2] = "1 2 3 4", "1 2 3 4 5 nan", ["", ""]
    rows[6][2], rows[7][2], rows[9][0] = "Train", "gallery", rows[8][0]
    for row in rows[15:18]:
        row[2] = "probe"
    photo(5, 1).save(root / "p5/again.bmp")
    rows.append(["p5/again.bmp", "p9", *rows[12][2:]])
    with pytest.raises(InputError) as caught:
        custom(root / "list.csv", rows).pictures(data, "train")
    expected = [
        "list.csv has 13 faults",
        f"line 2: no file {root}/p1/gone.png",
        "line 3: no subject",
        "line 4: unknown role 'tset'. Did you mean 'test'?",
        "line 5: points: 4 numbers",
        "line 6: points: 'nan' is not a number",
        "line 7: no subject",
        "line 7: no path",
        "line 11: p3/3.png is on line 10 too",
        *["p6 has a probe, but is not in its gallery"] * 3,
        "subject p3 is on both sides of the split: gallery in line 9",
        "again.bmp) are the same picture, of both p5 and p9",
    ]
    for part, line in zip(expected, str(caught.value).splitlines(), strict=True):
        assert part in line


@pytest.mark.parametrize(
    ("header", "message"),
    [
        (["path", "subject", "roles"], "call the column roles 'role'"),
        (["path", "subject", "mouth_x"], "some columns of landmarks, but not left_eye_x"),
        (["name", "subject", "role"], "no header with the columns path, subject"),
    ],
)
def test_a_column_that_would_be_overlooked_is_refused(header, message, root, data):
    with pytest.raises(InputError, match=message):
        custom(root / "list.csv", [["a.png", "a", "1"]], header).usable(data)


def test_useless_pictures_are_listed_and_the_rest_go_on(root, rows, data):
    write(root / "p1/1.png", "text")
    save(Image.new("L", (92, 112), 90), root / "p2/1.png")
    (blank := photo(3, 1)).paste(90, (0, 20, 92, 112))
    save(blank, root / "p3/1.png")
    save(photo(4, 1).resize((46, 56)), root / "p4/1.png")
    rows[9][4], rows[12][4] = cell(points(4, 1, 0.5)), "30 50 160 50 45 90"
    rows[15][4], rows[18][4] = "20 50 60 50 40 50.1", cell([92, 0] - points(7, 1) * [1, -1])
    dataset = custom(root / "list.csv", rows)
    reasons = rejections(dataset, data, root)
    causes = [
        "not a picture",
        "picture is flat",
        "face is flat",
        "too small",
        "outside",
        "one line",
    ]
    assert list(reasons) == [f"p{person}/1.png" for person in range(1, 8)]
    for cause, reason in zip([*causes, "mirrored"], reasons.values(), strict=True):
        assert cause in reason
    assert len(dataset.listings(data)["split"]["path"]) == 23
    assert len(dataset.but(min_eye_distance=10).usable(data)) == 24


def test_probes_leave_with_their_only_gallery_picture(root, rows, data):
    for index, row in enumerate(rows[:9]):
        row[2] = "probe" if index % 3 else "gallery"
    write(root / "p1/1.png", "")
    dataset = custom(root / "list.csv", rows)
    assert "no usable picture in the gallery" in rejections(dataset, data, root)["p1/2.png"]
    assert {picture.subject for picture in dataset.pictures(data, "probe")} == {"p2", "p3"}


@pytest.mark.parametrize(("scale", "quality"), [(1, 50), (0.8, 90), (2.5, 75)])
def test_a_resized_or_resaved_copy_is_found(scale, quality, root, rows, data):
    size = [round(92 * scale), round(112 * scale)]
    save(photo(1, 1).resize(size).convert("RGB"), root / "p1/copy.jpg", quality=quality)
    rows.append(["p1/copy.jpg", "p1", "", "", cell(points(1, 1, scale) + 1)])
    kept, dropped = ("1.png", "copy.jpg")[:: -1 if scale > 1 else 1]
    reasons = rejections(custom(root / "list.csv", rows), data, root)
    assert reasons == {f"p1/{dropped}": f"a copy of {root}/p1/{kept}"}
    rows[0][2], rows[-1][2] = "gallery", "probe"
    with pytest.raises(InputError, match=r"same picture, in both (gallery|probe) and"):
        custom(root / "list.csv", rows).pictures(data, "probe")
    rows[0][2], rows[-1][1:3] = "", ["p2", ""]
    with pytest.raises(InputError, match="same picture, of both p"):
        custom(root / "list.csv", rows).pictures(data, "probe")
    assert len(custom(root / "list.csv").usable(data)) == 30


def test_people_before_one_background_are_not_copies(root, data):
    rows = []
    for person in range(1, 9):
        scene = Image.linear_gradient("L").resize((1600, 1600))
        scene.paste(photo(person, 1), (750, 740))
        save(scene, root / f"{person}.bmp")
        rows.append(
            [f"{person}.bmp", person, "", "", cell(points(person, 1) + np.array([750, 740]))]
        )
    assert rejections(custom(root / "list.csv", rows), data, root) == {}


def test_a_folder_skips_litter_and_aligned_pictures_need_no_landmarks(
    root, rows, data, no_detector
):
    with pytest.raises(InputError, match=r"30 of the.*\[detect\].*manifest.*aligned=true"):
        custom(root).usable(data)
    for litter in ("p1/._1.png", ".git/a.png", "__MACOSX/p1/1.png", "p1/Thumbs.db", "notes.txt"):
        write(root / litter, "litter")
    (root / "p1/loop").symlink_to(root)
    save(photo(1, 4), root / "P1/holiday/4.PNG")
    save(photo(11, 1), root / "loose.png")
    save(photo(2, 4).resize((50, 60)), root / "p2/4.png")
    write(root / "p3/phone.HEIC", "unknown")
    before, dataset = sorted(root.rglob("*")), custom(root, aligned=True)
    reasons = rejections(dataset, data, root)
    assert list(reasons) == ["loose.png", "p2/4.png", "p3/phone.HEIC"]
    assert reasons["p2/4.png"] == "is 50 x 60, not 92 x 112 as most are"
    first, *_ = pictures = dataset.usable(data)
    assert len(pictures) == 32
    assert sum(picture.subject == first.subject for picture in pictures) == 4
    assert_array_equal(dataset.face(first), photo(1, 4))
    assert (dataset.frame_shape(data), dataset.frame_eye_distance(data)) == ((112, 92), None)
    assert sorted(root.rglob("*")) == before


def test_folders_named_after_roles_are_roles_not_people(root, rows, data):
    for person in range(1, 11):
        (side := root / ("Test" if person <= 2 else "train")).mkdir(exist_ok=True)
        shutil.move(root / f"p{person}", side)
    roles = roles_of(custom(root, aligned=True), data)
    assert [subject for _, subject, _ in roles["gallery"]] == ["p1", "p2"]
    assert (len(roles["probe"]), len(roles["train"])) == (4, 24)


def test_a_stray_folder_does_not_turn_roles_into_people(root, rows, data):
    for person, side in enumerate(["test"] * 2 + ["dev"] * 2 + ["train"] * 5 + ["misc"], 1):
        (root / side).mkdir(exist_ok=True)
        shutil.move(root / f"p{person}", root / side)
    with pytest.raises(InputError, match="named after a role, but not so misc"):
        roles_of(custom(root, aligned=True), data)
    shutil.rmtree(root / "misc")
    roles = roles_of(custom(root, aligned=True), data)
    assert {subject for _, subject, _ in roles["validation_probe"]} == {"p3", "p4"}


def test_people_may_be_called_val_and_dev(root, rows, data):
    (root / "p1").rename(root / "Val")
    (root / "p2").rename(root / "Dev")
    assert {"Val", "Dev", "p3"} < {p.subject for p in custom(root, aligned=True).usable(data)}


def test_the_columns_role_and_split_count_together(root, rows, data):
    header = ["path", "subject", "role", "split", "points"]
    for row in rows:
        row[3] = "test" if row[1] in ("p9", "p10") else "train"
    rows[-1][2] = "gallery"
    roles = roles_of(custom(root / "list.csv", rows, header), data)
    assert {subject for _, subject, _ in roles["probe"]} == {"p9", "p10"}
    assert "p10/3.png" in [name for name, _, _ in roles["gallery"]]
    rows[0][2] = "probe"
    with pytest.raises(InputError, match="line 2: its role is probe, but its split is train"):
        roles_of(custom(root / "list.csv", rows, header), data)


def test_a_survey_that_cannot_be_kept_has_advice_for_enhance_too(root, rows, data):
    write(data, "a file")
    with pytest.raises(InputError, match="FACESR_CACHE for enhance"):
        custom(root / "list.csv", rows).usable(data)


def test_a_flat_folder_is_usable_but_cannot_be_split(root, rows, data):
    with pytest.raises(InputError, match="at least two people"):
        custom(root / "p1").pictures(data, "train")
    assert not data.exists()  # No survey was begun.
    dataset = custom(root / "p1", aligned=True)
    assert [picture.name for picture in dataset.usable(data)] == ["1.png", "2.png", "3.png"]


def test_the_detector_finds_the_one_face(root, data):
    pytest.importorskip("dlib")
    shots = {
        "a/plain.png": Shot(1, 1, 1, (92, 112), (0, 0)),
        "b/large.bmp": Shot(2, 1, 6, (1200, 900)),
    }
    for name, shot in shots.items():
        save(shot.image(), root / name)
    (pair := Shot(3, 1, 2, (450, 300)).image()).paste(photo(4, 1).resize((184, 224)), (255, 30))
    save(pair, root / "a/pair.png")
    save(Image.linear_gradient("L").resize((100, 100)), root / "b/wall.png")
    dataset = custom(root)
    assert rejections(dataset, data, root) == {
        "a/pair.png": "2 faces; crop the picture, or give its landmarks",
        "b/wall.png": "the detector finds no face",
    }
    for picture, shot in zip(dataset.usable(data), shots.values(), strict=True):
        assert_allclose(anchors(picture.landmarks), shot.marks, atol=2 * shot.scale)


def test_each_file_is_opened_once_until_it_changes(root, rows, data, monkeypatch):
    opened, inspect = [], survey.inspect

    def spy(entry, *rest):
        opened.append(Path(entry.path).relative_to(root).as_posix())
        return inspect(entry, *rest)

    def newly_opened():
        opened.clear()
        custom(root / "list.csv", rows).usable(data)
        return opened

    monkeypatch.setattr(survey, "inspect", spy)
    expected = [roles_of(custom(root / "list.csv", rows), data) for _ in range(2)]
    assert (len(opened), expected[0]) == (30, expected[1])
    os.utime(root / "p3/3.png", ns=(1, 1))
    save(photo(2, 4), root / "p2/2.png")
    rows[0][4] = cell(points(1, 1) + 1)
    assert newly_opened() == ["p1/1.png", "p2/2.png"]
    (kept,) = data.rglob("*[!s].npz")
    kept.write_bytes(kept.read_bytes()[:500])
    assert len(newly_opened()) == 30
    monkeypatch.setattr(survey, "code_digest", lambda modules: "other code")
    assert len(newly_opened()) == 30


def test_a_picture_that_keeps_its_size_and_time_is_still_seen_to_change(root, data):
    for person in range(1, 5):
        save(photo(person, 1), root / f"p{person}/1.bmp")
    assert rejections(custom(root, aligned=True), data, root) == {}
    before = (changed := root / "p1/1.bmp").stat()
    save(Image.new("L", (92, 112)), changed)
    os.utime(changed, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert changed.stat().st_size == before.st_size
    assert rejections(custom(root, aligned=True), data, root) == {"p1/1.bmp": "the picture is flat"}


def test_what_facesr_wrote_in_the_folder_shows_nobody(root, rows):
    def names():
        return {picture.name for picture in custom(root, aligned=True).usable(root / "sets")}

    for number, name in enumerate(["results/me.png", "results/2024/me.png", "data/me.png"], 1):
        save(photo(11, number), root / name)
    save(photo(12, 1), root / "sets/me.png")
    write(root / "p1/1.json", '{"outputs": ["1.png"]}')
    people = names()
    assert len(people) == 34
    for marker in ("results/cache/claims/a.json", "results/new/.facesr.json", "data/surveys/a.npz"):
        write(root / marker, "")
    write(root / "big/1.json", '{"versions": {"facesr": "0.1.0"}, "outputs": {"1.png": "ab"}}')
    for number, name in enumerate(
        [
            "results/new/mine/a.png",
            "results/cache/plot/a.png",
            "results/old/export/a.png",
            "results/reference/lfw/figures/a.png",
            "data/lfw/Al/a.png",
            "sets/lfw/Al/a.png",
            ".snakemake/a.png",
            "big/1.png",
        ],
        1,
    ):
        save(photo(13, number), root / name)
    assert names() == people


def test_the_source_files_are_the_manifest_and_the_pictures_folders(root, rows, data):
    folders = sorted(root / f"p{person}" for person in range(1, 11))
    assert custom(root).source_files(data) == folders
    assert custom(root / "list.csv", rows).source_files(data) == [root / "list.csv", *folders]
    lfw = DATASETS.create("lfw", protocol=root / "split.csv")
    assert lfw.source_files(data) == [root / "split.csv", data / "lfw"]
    assert set(DATASETS.create("fei").source_files(data)) == {
        data / "fei/trainingFaces",
        data / "fei/testFaces",
    }


def test_limits_and_mistaken_settings_get_a_message(root, rows, data, monkeypatch):
    with pytest.raises(InputError, match=r"set dataset\.path"):
        DATASETS.create("folder", path=None)
    with pytest.raises(InputError, match="leave a share for training"):
        custom(root, test=0.6, validation=0.4)
    with pytest.raises(InputError, match="no such folder or manifest"):
        custom(root / "absent").usable(data)
    with pytest.raises(InputError, match="no such folder or manifest"):
        custom("~nobody-has-this-name/faces").usable(data)
    with pytest.raises(InputError, match=r"no picture can be used. Rejected: 30(.|\n)*too small"):
        custom(root / "list.csv", rows, min_eye_distance=100).usable(data)
    monkeypatch.setattr(listing, "MOST_PICTURES", 29)
    for path in (root, root / "list.csv"):
        with pytest.raises(InputError, match="more than 29 pictures"):
            custom(path).usable(data)
