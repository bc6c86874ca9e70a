"""A run replaces only what facesr wrote, and leaves a folder that is of one configuration."""

import os
import shutil
import time
from pathlib import Path

import pytest
from runs import rules_run, run

from facesr import InputError
from facesr.pipeline.results import ResultsFolder

TINY = "experiment=tiny"


def write(folder, report, job, **files):
    with folder.writing(report, job) as draft:
        for name, text in files.items():
            (draft / "sub").mkdir(exist_ok=True)
            (draft / "sub" / name).write_text(text)


def visible(folder):
    files = (file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
    return {str(file) for file in files if not str(file).startswith(".")}


def test_only_unchanged_files_of_other_jobs_are_deleted(tmp_path):
    folder = ResultsFolder(tmp_path)
    write(folder, "old", "old/1", plain="a", edited="b", given="c")
    write(folder, "kept", "kept/1", current="d")
    (tmp_path / "sub/edited").write_text("mine")
    (tmp_path / "sub/notes").write_text("mine")
    folder.prepare({"kept/1"}, {}, {(tmp_path / "sub/given").resolve()})
    assert visible(tmp_path) == {"sub/edited", "sub/given", "sub/notes", "sub/current"}
    folder.prepare(set(), {}, set())
    assert visible(tmp_path) == {"sub/edited", "sub/notes"}


def test_a_file_of_the_users_is_never_replaced(tmp_path):
    folder, file = ResultsFolder(tmp_path), tmp_path / "sub/table"
    write(folder, "table", "table/1", table="a")
    with pytest.raises(InputError, match="is an input of this run"):
        folder.prepare({"table/2"}, {"table/2": [file]}, {file.resolve()})
    file.write_text("mine")
    with pytest.raises(InputError, match="table was edited or not written by facesr"):
        folder.prepare({"table/2"}, {"table/2": [file]}, set())
    with pytest.raises(InputError, match="table was edited or not written by facesr"):
        write(folder, "table", "table/2", table="b")
    assert file.read_text() == "mine"


def test_a_folder_of_the_first_version_is_cleared_of_all_but_the_users_files(tiny):
    results, log = tiny / "results/tiny", '{"modules": ["facesr.pipeline.steps.any"]}'
    files = dict.fromkeys(["logs/summary.log", "logs/export.log", "logs/tables/old.log"], log)
    files |= {"export/.inputs.json": '["train/x4/large/s1_2.png"]', "logs/tables/mine.log": "mine"}
    files |= dict.fromkeys(["summary.csv", "export/train/x4/large/s1_2.png", "tables/old.md"], "")
    files |= dict.fromkeys(["tables/old.tex", "tables/mine.md", "export/mine.png"], "mine")
    for name, text in files.items():
        (results / name).parent.mkdir(parents=True, exist_ok=True)
        (results / name).write_text(text)
    os.utime(results / "tables/old.tex", (0, time.time() + 60))  # Edited since.
    run(tiny, TINY, "summarise")
    left = {name for name in files if (results / name).exists()}
    assert left == {"summary.csv", *(name for name in files if files[name] == "mine")}
    assert "bicubic" in (results / "summary.csv").read_text()


def test_a_folder_that_was_moved_into_place_does_not_pass_for_current(tiny):
    run(tiny, TINY, "quality")
    (tiny / "results/tiny").rename(tiny / "kept")
    run(tiny, TINY, "quality", "scales=2")
    shutil.rmtree(tiny / "results/tiny")
    shutil.copytree(tiny / "kept", tiny / "results/tiny", copy_function=shutil.copy)
    run(tiny, TINY, "quality", "scales=2")
    assert "(2x)" in (tiny / "results/tiny/tables/quality.md").read_text()


def test_a_target_or_a_failure_leaves_nothing_of_the_earlier_configuration(tiny):
    results = tiny / "results/tiny"
    run(tiny, TINY)
    (results / "figures/sweeps/notes.txt").write_text("mine")
    run(tiny, TINY, "quality", "degradation.noise=20")
    tables = {f"tables/quality.{suffix}" for suffix in ("md", "csv", "tex", "html")}
    same = {"figures/sweeps/notes.txt", "dataset/split.csv", "dataset/rejected.csv"}
    assert visible(results) == tables | same
    assert "noise=20" in (results / "tables/quality.md").read_text()

    (tiny / "out").mkdir()
    output = run(tiny, TINY, "outputs.mine=out", fails=True).splitlines()
    assert not visible(results) & tables
    heading = next(i for i, line in enumerate(output) if line.startswith("A job of the rule"))
    assert (tiny / output[heading].partition("Its log is ")[2]).is_file()
    assert output[heading + 1] == "error: out: 18 of 18 results cannot be scored:"
    assert output[-1] == "  and 6 more"


def test_a_saved_split_may_be_edited_and_given_as_the_manifest_where_it_lies(tiny):
    split = Path("results/tiny/dataset/split.csv")
    run(tiny, TINY)
    edited = (tiny / split).read_text().replace(",probe,,", ",probe,mine,")
    (tiny / split).write_text(edited)
    run(tiny, TINY, f"dataset.path={split}")
    assert "| mine |" in (tiny / "results/tiny/tables/groups.md").read_text()
    assert f"{split} was edited" in run(tiny, TINY, "dataset.seed=1", fails=True)
    assert (tiny / split).read_text() == edited


def test_cleaning_frees_only_what_the_results_do_not_rest_on(tiny):
    run(tiny, TINY, "scales=2")
    run(tiny, TINY)
    before = visible(tiny / "results/tiny")
    assert "Freed 0.1 MB" in run(tiny, "clean")
    assert not list(tiny.glob("results/cache/*/*-x2-*"))
    assert visible(tiny / "results/tiny") == before
    assert "Nothing to be done" in run(tiny, TINY)
    run(tiny, TINY, "report.quality.title=Another")
    assert rules_run(tiny) == ["all", "publish", "record", "tabulate"]
