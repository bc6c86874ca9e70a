"""Working folders that share a cache, and jobs that are cut short."""

import os
import sys
from pathlib import Path

import numpy as np
import pytest

from facesr import InputError, Model
from facesr.faces import FaceSet
from facesr.pipeline.cache import Cache
from facesr.pipeline.code import code_digest
from facesr.pipeline.runner import run_job
from facesr.pipeline.steps import fit


def run_in(folder, version, finishes=True):
    """Do to the shared cache what a run does, and return the versions that are left."""
    folder.mkdir(exist_ok=True)
    os.chdir(folder)
    cache, result = Cache(Path("../cache")), Path("../cache/runs/slot", version, "faces.npz")
    cache.enter([f"slot/{version}"])
    (result.parent / ".partial-killed").mkdir(parents=True, exist_ok=True)
    if finishes:
        result.touch()
    cache.tidy([result])
    return sorted(str(file.parent.name) for file in result.parents[1].rglob("faces.npz"))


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


def test_a_job_logs_what_it_used_and_refuses_code_that_was_edited_since_planning(tmp_path):
    modules, log = ("facesr.pipeline.steps.get_dataset",), tmp_path / "job.log"
    task = {"modules": modules, "settings": {"dataset": "orl", "settings": {}}}
    rest = {"ready": str(tmp_path / "ready")}, str(log), {"runtime": 2, "mem_mb": 900}
    with pytest.raises(SystemExit, match="edited after the run began"):
        run_job(task | {"code": "as it was"}, *rest)
    assert not (tmp_path / "ready").exists()
    run_job(task | {"code": code_digest(modules)}, *rest)
    assert (tmp_path / "ready").exists()
    assert "s of 120" in log.read_text().splitlines()[-1]
    assert log.read_text().endswith("MB of 900\n") == (sys.platform == "linux")


def test_tidying_leaves_a_stray_file_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_in(tmp_path / "mine", "a")
    (stray := tmp_path / "cache/runs/slot/.DS_Store").touch()
    assert run_in(tmp_path / "mine", "b") == ["b"]
    assert stray.exists()
