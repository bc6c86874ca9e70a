"""Working folders that share a cache, and jobs that are cut short."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from facesr import InputError, Model
from facesr.cli.run import workflow_folder
from facesr.faces import FaceSet
from facesr.pipeline.cache import Cache
from facesr.pipeline.plan import SAVED_PLAN
from facesr.pipeline.planning.planner import Planner
from facesr.pipeline.runner import run_job
from facesr.pipeline.steps import fit

SLOT = "ne-x4-0123456789ab"


def run_in(folder, version, finishes=True):
    """Do to the shared cache what a run does, and return the versions that are left."""
    folder.mkdir(exist_ok=True)
    os.chdir(folder)
    cache, result = (
        Cache(Path("../cache")),
        Path("../cache/upscale", SLOT, 12 * version, "faces.npz"),
    )
    cache.enter([f"{SLOT}/{12 * version}"])
    (result.parent / ".partial-killed").mkdir(parents=True, exist_ok=True)
    if finishes:
        result.touch()
        cache.tidy([result.parent])
    return sorted(file.parent.name[0] for file in result.parents[1].rglob("faces.npz"))


def test_a_version_stays_until_it_is_replaced_in_every_folder_that_used_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mine, theirs = tmp_path / "mine", tmp_path / "theirs"
    assert run_in(mine, "a") == run_in(theirs, "a") == ["a"]
    assert run_in(mine, "b") == ["a", "b"]
    assert run_in(mine, "c", finishes=False) == ["a", "b"]
    assert run_in(mine, "c") == ["a", "c"]
    assert run_in(theirs, "c") == ["c"]
    assert not list(tmp_path.rglob(".partial-*"))


def test_a_cache_has_one_run_at_a_time_under_any_name(tmp_path):
    first = Cache(tmp_path / "cache")
    first.enter([])
    (tmp_path / "link").symlink_to(tmp_path / "cache")
    with pytest.raises(InputError, match="another run is using"):
        Cache(tmp_path / "link").enter([])


def test_a_fit_that_stops_between_folds_leaves_no_result(tmp_path, monkeypatch):
    images = np.random.default_rng(0).integers(256, size=(6, 16, 16), dtype=np.uint8)
    names = np.array([*"abcdef"])
    FaceSet(images, names, names, np.arange(6) // 2, "", (16, 16)).save(tmp_path / "train.npz")
    save = Model.save

    def until_the_disk_is_full(model, path):
        if len(list(tmp_path.glob("fold*"))) == 2:
            raise OSError("No space left on device")
        save(model, path)

    monkeypatch.setattr(Model, "save", until_the_disk_is_full)
    models = tmp_path / "fold0.npz"
    with pytest.raises(OSError, match="No space"):
        fit.run(tmp_path / "train.npz", models, "bicubic", {}, {"scale": 4}, "corrected", None)
    assert not models.exists()


def test_a_job_refuses_code_that_was_edited_since_planning(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FACESR_DATA", "data")
    plan = Planner(workflow_folder(), {"methods": "bicubic"}).plan()
    name, job = next((name, job) for name, job in plan.jobs.items() if job.step == "get_dataset")
    SAVED_PLAN.parent.mkdir()
    SAVED_PLAN.write_text(replace(plan, jobs={name: replace(job, source="as it was")}).as_json())
    with pytest.raises(SystemExit):
        run_job(name, {}, {"ready": "ready"}, "log")
    assert Path("log").read_text().splitlines()[-1].startswith("error: this job's code was edited")
    assert not Path("ready").exists()
    SAVED_PLAN.write_text(plan.as_json())
    run_job(name, {}, {"ready": "ready"}, "log")
    assert Path("ready").exists()


def test_cleaning_keeps_what_is_needed_what_others_claim_and_what_is_not_ours(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    for folder, version in {"theirs": "a", "gone": "b", "mine": "c"}.items():
        run_in(tmp_path / folder, version)
    (tmp_path / "gone").rmdir()
    for name in ("fit/old-0123456789ab/dddddddddddd/fold0.npz", "notes/mine/kept/file"):
        (file := tmp_path / "cache" / name).parent.mkdir(parents=True)
        file.write_bytes(bytes(1000))
    assert Cache(Path("../cache")).clean([f"{SLOT}/{12 * 'c'}"]) == 1000
    left = sorted(file.parent.name for file in tmp_path.glob("cache/*/*/*/*"))
    assert left == [12 * "a", 12 * "c", "kept"]


def test_tidying_leaves_a_stray_file_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_in(tmp_path / "mine", "a")
    (stray := tmp_path / "cache/upscale" / SLOT / ".DS_Store").touch()
    assert run_in(tmp_path / "mine", "b") == ["b"]
    assert stray.exists()
