"""A researcher's own pictures, method and outputs, through real runs."""

import re
import shutil
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from runs import rules_run, run, summary

import facesr
from facesr.cli.run import workflow_folder
from facesr.datasets.orl import ORL

pytestmark = pytest.mark.xdist_group("own work")

HOSTILE = "=1+1 <b>&$x^$ 50%_|`id`"
OWN = [
    *("dataset=folder", "dataset.path=my faces/list.csv", "dataset.test=0.4", "scales=4"),
    *("methods=bicubic", "add=my method.py", "degradation.noise=2"),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, orl, rows = tmp_path_factory.mktemp("own $(work)"), ORL(), []
    (folder / "my faces").mkdir()
    for picture in orl.pictures(folder, "train")[:270:2]:
        name = picture.name.replace("/", " é ").replace(".pgm", ".PNG")
        Image.fromarray(orl.read(picture)).save(folder / "my faces" / name)
        group = HOSTILE if int(picture.subject[1:]) % 2 else "NA"
        rows.append((name, picture.subject, group, " ".join(map(str, picture.landmarks.flat))))
    (folder / "my faces/broken.png").write_text("not a picture")
    table = pd.DataFrame([*rows, ("broken.png", *rows[0][1:])])
    table.to_csv(
        folder / "my faces/list.csv", header=["path", "subject", "group", "points"], index=False
    )
    shutil.copy(workflow_folder() / "examples/own_method.py", folder / "my method.py")
    run(folder, "all", "export", "export_results", *OWN)
    return folder


def read(folder):
    return {path.name: np.array(Image.open(path)) for path in sorted(folder.glob("*.png"))}


def test_the_example_is_in_every_table_and_beats_bicubic(folder):
    for table in ("quality", "recognition", "differences", "groups"):
        assert "| Face ridge |" in (folder / f"results/quickstart/tables/{table}.md").read_text()
    psnr = summary(folder).query("metric == 'psnr'").set_index("method").value
    assert psnr["face_ridge"] > psnr["bicubic"]


def test_the_split_and_the_rejected_pictures_are_saved(folder):
    rejected = pd.read_csv(folder / "results/quickstart/dataset/rejected.csv")
    assert [Path(path).name for path in rejected.path] == ["broken.png"]
    saved = pd.read_csv(folder / "results/quickstart/dataset/split.csv")
    assert (saved.role == "probe").sum() == summary(folder).images[0]


def test_scores_are_broken_down_by_group(folder):
    scores = pd.read_csv(folder / "results/quickstart/scores.csv").query("method == 'bicubic'")
    expected = scores.groupby(scores.subject.str[1:].astype(int) % 2).psnr.mean()
    table = pd.read_csv(folder / "results/quickstart/tables/groups.csv", keep_default_na=False)
    found = table.query("Method == 'Bicubic'").set_index("Group").filter(like="PSNR").iloc[:, 0]
    assert found.to_dict() == pytest.approx({"NA": expected[0], f"'{HOSTILE}": expected[1]})


def test_the_report_is_one_page_in_which_names_stay_text(folder):
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    parser.feed((folder / "results/quickstart/report.html").read_text(encoding="utf-8"))
    links = [link for _, given in tags for key, link in given.items() if key in ("src", "href")]
    assert all(link.startswith(("data:", "#")) for link in links)
    assert [tag for tag, _ in tags].count("img") == 2
    assert HOSTILE in texts
    assert any(f"numpy: {np.__version__}" in text for text in texts)


def test_the_exported_pairs_are_what_our_methods_get(folder):
    export = folder / "results/quickstart/export"
    large, small = (read(export / "train/x4_noise=2.0" / size) for size in ("large", "small"))
    probes, results = (
        read(export / part / "x4_noise=2.0") for part in ("probes", "methods/bicubic")
    )
    shrink = facesr.Degradation(4, noise=2)
    assert np.array_equal(shrink([*large.values()]), [*small.values()])
    upscaled = facesr.fit("bicubic", [*large.values()], shrink).upscale([*probes.values()])
    assert np.abs(upscaled - [*results.values()]).max() <= 0.5 + 1e-9
    assert not {re.sub(r"_x4-\w+", "", name) for name in probes} & large.keys()


def test_a_method_that_is_exported_and_scored_again_gives_the_same_row(folder):
    theirs = shutil.copytree(
        folder / "results/quickstart/export/methods/face_ridge", folder / "out"
    )
    arguments = [*OWN, "name=again", "outputs.theirs=out", "results/again/summary.csv"]
    run(folder, *arguments)
    rows = summary(folder, "again").set_index(["method", "metric"])
    pd.testing.assert_frame_equal(rows.loc["theirs"], rows.loc["face_ridge"])

    first, second, *_ = sorted(theirs.glob("*/*.png"))
    first.unlink()
    Image.new("L", (64, 67)).save(second)
    refusal = run(folder, *arguments, fails=True)
    assert f"{first.name} is missing" in refusal
    assert f"{second.name} is 64x67, and should be 67x67" in refusal


def test_a_new_export_removes_its_own_old_files_and_no_others(folder):
    probes = folder / "results/quickstart/export/probes/x4_noise=2.0"
    (probes / "mine.png").write_text("mine")
    run(folder, "export", *OWN[:-1])
    assert [path.name for path in probes.iterdir()] == ["mine.png"]


def test_an_edit_to_the_method_or_a_sweep_of_it_reruns_it_alone(folder):
    method = folder / "my method.py"
    method.write_text(method.read_text().replace("task.enlarge(low) +", "1 + task.enlarge(low) +"))
    run(folder, "quality", *OWN, "method.face_ridge.penalty=3e4,1e5")
    assert (
        rules_run(folder)
        == ["fit"] * 2 + ["quality"] + ["score"] * 2 + ["tabulate"] + ["upscale"] * 2
    )
    table = (folder / "results/quickstart/tables/quality.md").read_text()
    assert re.findall(r"Face ridge \(penalty=(\d+)\)", table) == ["30000", "100000"]
