import csv
import json
import shutil
import sys
from hashlib import sha256
from pathlib import Path

import numpy as np
import pytest
from matplotlib.backend_bases import MouseEvent
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from facesr.cli import main
from facesr.enhancing.clicking import Marking
from facesr.enhancing.outputs import FORMATS, result_names
from facesr.enhancing.record import NOTICE
from facesr.errors import InputError

TYPED = ["--eyes", "17.3,22.8", "28.2,23.4", "--mouth", "22.2,34"]


@pytest.fixture
def facesr(tmp_path, inputs, monkeypatch, capsys):
    """Return a function that runs the command, in a folder with a.png, for its status and words."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(inputs / "clean.png", "a.png")

    def run(*arguments):
        command = ["facesr", "enhance", "--method", "bicubic", *map(str, arguments)]
        monkeypatch.setattr(sys, "argv", command)
        status = 0
        try:
            main()
        except SystemExit as stop:
            status = stop.code
        said = "".join(capsys.readouterr())
        return (1, said + status) if isinstance(status, str) else (status, said)

    return run


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_all_outputs_are_written_and_the_record_gives_the_points_again(facesr):
    status, said = facesr("a.png", *TYPED, "-o", "out.png", "--crop", "--sheet")
    assert (status, said.count(NOTICE)) == (0, 1)
    record = json.loads(Path("out.json").read_text())
    files = ["out.png", "out.face.png", "out.sheet.png"]
    assert record["outputs"] == {f: sha256(Path(f).read_bytes()).hexdigest() for f in files}
    assert facesr("a.png", "--points", "out.json", "-o", "again.png")[0] == 0
    assert Path("again.png").read_bytes() == Path("out.png").read_bytes()
    assert "out.json is a record" in facesr("out.png")[1]


def test_every_case_in_a_folder_gets_its_outcome(facesr, inputs, points):
    shutil.copytree(inputs, "été 人脸", ignore=shutil.ignore_patterns("reference"))
    Path("all.json").write_text(json.dumps(points.tolist()))
    status, said = facesr("été 人脸", "--points", "all.json", "-o", "out")
    assert (status, said.count(NOTICE)) == (1, 1)
    assert "18 of 23 pictures enhanced; 5 failed" in said
    assert "README.md" in said
    records = {file: json.loads(file.read_text()) for file in Path("out").glob("*.json")}
    results = {
        Path(record["input"]["path"]).name: np.asarray(Image.open(file.with_suffix(".png")), float)
        for file, record in records.items()
    }
    for case in csv.DictReader((inputs / "cases.csv").read_text("utf-8").splitlines()):
        name, expected = case["file"], case["expected"]
        if expected == "clear refusal":
            assert name not in results
            assert f"error: {Path('été 人脸', name)}: " in said
        else:
            error = results[name] - results["grey.png" if "grey" in expected else "clean.png"]
            assert error.std() <= (4 if "lossy" in expected else 0)


def test_points_lie_beside_each_picture_or_in_one_table(facesr):
    for name in ("b.PNG", "c.png"):
        shutil.copy("a.png", name)
    Path("a.csv").write_text("17,23\n28,23\n22,34")
    Path("B.PTS").write_text("{ 18 24 29 24 23 35 }")
    status, said = facesr(".", "-o", "one")
    assert (status, "c.png: has no points" in said) == (1, True)
    assert Path("one/a.png").read_bytes() == Path("one/b.png").read_bytes()
    Path("all.csv").write_text("a.png,17,23,28,23,22,34\nb,17,23,28,23,22,x\nc,17,23,28,23,22,34")
    status, said = facesr("a.png", "b.PNG", "c.png", "--points", "all.csv", "-o", "two")
    assert (status, "b.PNG: all.csv, line 2: 'x' is not a number" in said) == (1, True)
    assert sorted(file.name for file in Path("two").glob("*.png")) == ["a.png", "c.png"]


def test_one_name_is_not_taken_for_two_pictures(facesr):
    for folder in ("x", "y"):
        Path(folder).mkdir()
        shutil.copy("a.png", f"{folder}/b.png")
    Path("all.csv").write_text("b.png,17,23,28,23,22,34")
    assert facesr("x", "y", "--points", "all.csv")[1].count("could be") == 2
    Path("all.csv").write_text("17,23,28,23,22,34\n18,23,29,23,23,34")
    assert facesr("x", "y", "--points", "all.csv")[1].count("to say whose") == 2


@pytest.mark.parametrize("existing", ["out.png", "out.json", "out.face.png", "out.sheet.png"])
def test_an_existing_file_is_replaced_only_if_asked(facesr, existing):
    Path(existing).write_text("mine")
    before, command = contents(), ("a.png", *TYPED, "-o", "out.png", "--crop", "--sheet")
    status, said = facesr(*command)
    assert (status, f"{existing} exists" in said, contents()) == (1, True, before)
    assert facesr(*command, "--overwrite")[0] == 0
    assert Path(existing).read_bytes() != b"mine"


@pytest.mark.parametrize("output", ["a.png", ".", "link.png", "hard.png", "loop/a.png", "p.png"])
def test_an_input_is_never_replaced(facesr, output):
    Path("link.png").symlink_to("a.png")
    Path("hard.png").hardlink_to("a.png")
    Path("loop").symlink_to(".")
    Path("p.json").write_text("[[17, 23], [28, 23], [22, 34]]")
    before = contents()
    status, said = facesr("a.png", "--points", "p.json", "-o", output, "--overwrite")
    assert (status, "is an input" in said, contents()) == (1, True, before)


def test_training_pictures_are_inputs_and_the_rejected_are_named(facesr, manifest):
    Path("7.png").write_text("damaged")
    for output in ("1.png", "7.png"):
        before = Path(output).read_bytes()
        learning = "--method", "eigen_patches", "--faces", manifest
        status, said = facesr("a.png", *TYPED, *learning, "-o", output, "--overwrite")
        assert (status, "is an input" in said, Path(output).read_bytes()) == (1, True, before)
        assert f"not trained on: {Path('7.png').resolve()}: empty, or not a picture" in said


def test_json_that_names_its_picture_serves_no_other_of_a_run(facesr):
    shutil.copy("a.png", "b.png")
    Path("p.json").write_text('{"path": "a.png", "points": [[17, 23], [28, 23], [22, 34]]}')
    status, said = facesr("a.png", "b.png", "--points", "p.json")
    assert (status, "b.png: p.json has no points for it, but for a.png" in said) == (1, True)
    assert [file.name for file in Path("enhanced").glob("*.png")] == ["a.png"]


def test_linked_folders_are_searched_but_not_in_a_circle(facesr):
    for folder in ("frames", "disk"):
        Path(folder).mkdir()
        shutil.copy("a.png", folder)
    Path("frames/camera").symlink_to("../disk")
    Path("disk/back").symlink_to("../frames")
    Path("frames/up").symlink_to("..")
    assert facesr("frames", *TYPED, "-o", "out")[0] == 0
    assert sorted(Path("out").rglob("*.png")) == [Path("out/a.png"), Path("out/camera/a.png")]


def test_results_and_their_sidecars_never_share_a_name():
    pictures = ["a.png", "A.png", "a.jpg", "a.jpg.png", "b.png", "b.png", "c.png", "c.face.png"]
    names = [name.stem.lower() for name in result_names([*map(Path, pictures)], Path())]
    files = [name + sidecar for name in names for sidecar in ("", ".face", ".sheet")]
    assert len(set(files)) == len(files)


def test_a_failure_while_writing_leaves_nothing(facesr, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("facesr.enhancing.outputs.draw_sheet", full)
    status, said = facesr("a.png", *TYPED, "-o", "out.png", "--sheet")
    assert (status, "No space left" in said, list(Path().iterdir())) == (1, True, [Path("a.png")])


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_disk_that_fills_at_the_last_byte_keeps_the_old_result(facesr, room, suffix):
    command = "a.png", *TYPED, "-o", f"out{suffix}", "--overwrite"
    assert facesr(*command)[0] == 0
    before = contents()
    with room(Path(f"out{suffix}").stat().st_size - 1):
        status, said = facesr(*command)
    assert (status, f"out{suffix} cannot be written: File too large" in said) == (1, True)
    assert contents() == before


def test_too_large_an_output_is_refused_but_the_face_alone_is_not(facesr):
    Image.open("a.png").crop((0, 0, 1400, 1400)).save("wide.bmp")
    assert "limit is 400" in facesr("wide.bmp", *TYPED, "--scale", "16")[1]
    assert facesr("wide.bmp", *TYPED, "--scale", "16", "--crop-only")[0] == 0
    assert sorted(file.name for file in Path("enhanced").iterdir()) == [
        "wide.face.png",
        "wide.json",
    ]


def test_what_is_missing_for_clicks_or_the_detector_is_said(facesr, monkeypatch):
    monkeypatch.setattr("matplotlib.pyplot.get_backend", lambda: "agg")
    assert "clicks need a display" in facesr("a.png", "--click")[1]
    monkeypatch.setattr("facesr.imaging.detector.find_spec", lambda _: None)
    assert "[detect]" in facesr("a.png", "--detect")[1]


def test_clicks_are_pixel_positions_and_can_be_undone(clean, points):
    canvas = FigureCanvasAgg(figure := Figure(figsize=(2, 2)))
    marking = Marking(figure, clean)

    def click(xy, button=1):
        event = MouseEvent(
            "button_press_event", canvas, *figure.axes[0].transData.transform(xy), button
        )
        canvas.callbacks.process(event.name, event)

    for xy in (*points, (5, 5)):
        click(xy)
    with pytest.raises(InputError, match="closed before"):
        marking.faces()
    click((5, 5), button=3)
    assert np.allclose(marking.faces(), [points], atol=0.01)
