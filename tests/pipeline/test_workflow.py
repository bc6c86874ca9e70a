"""Real runs of Snakemake, through the `facesr` command."""

import os
import shutil
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from hatchling.builders.wheel import WheelBuilder
from runs import ENVIRONMENT, command, rules_run, run, summary
from skimage.metrics import peak_signal_noise_ratio

import facesr
from facesr.cli.run import snakemake_arguments, workflow_folder

SMALL = ["scales=4", "methods=bicubic,eigen_patches,lmcss", "method.lmcss.k=50"]
in_turn = pytest.mark.xdist_group("workflow")


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my façes (1)")
    run(folder, *SMALL, "--cores", "2", apart=True)
    return folder


@in_turn
def test_the_results_are_those_of_the_python_api(finished, orl):
    scores = pd.read_csv(finished / "results/quickstart/scores.csv").query("method == 'lmcss'")
    (train, _), (probes, subjects) = orl("train"), orl("probe")
    shrink = facesr.Degradation(4)
    faces = facesr.fit("lmcss", train, shrink, k=50).upscale(shrink(probes)).round().astype("uint8")
    expected = [peak_signal_noise_ratio(*pair) for pair in zip(probes, faces, strict=True)]
    assert np.allclose(scores[scores.subject.isin(subjects)].psnr, expected, atol=1e-4)

    rows = summary(finished).set_index(["method", "settings", "metric"])
    assert rows.value["lmcss", "k=50", "psnr"] == pytest.approx(scores.psnr.mean())
    assert rows.value["lmcss", "k=50", "lbp_rank1"] == pytest.approx((scores.lbp_rank == 1).mean())
    assert rows.value["original", "", "lbp_rank1"] > rows.value["bicubic", "", "lbp_rank1"] > 0.5
    assert ((rows.ci_low < rows.value) & (rows.value < rows.ci_high)).all()
    record = yaml.safe_load((finished / "results/quickstart/config.yaml").read_text())
    assert record["versions"]["numpy"] == np.__version__
    assert record["methods"][-1]["sparsity"] == 0.01
    assert record["data"]["orl/probe"]["pictures"] == 358


@in_turn
def test_a_second_run_does_nothing_and_a_sweep_only_what_is_new(finished):
    assert "Nothing to be done" in run(finished, *SMALL)
    figures = finished / "results/quickstart/figures"
    (figures / "mine.png").touch()
    run(finished, *SMALL[:2], "method.lmcss.k=50,100", "report.cmc=null")
    swept = rules_run(finished)
    assert {path.name for path in figures.glob("*.png")} == {"faces.png", "mine.png"}
    assert [rule for rule in swept if rule in ("fit", "upscale", "register")] == ["upscale"]
    assert set(summary(finished).settings) == {"", "k=50", "k=100"}
    assert (figures / "sweeps/orl_lmcss_k.png").is_file()

    shutil.rmtree(finished / ".snakemake/metadata")  # Even without these records, tables keep up.
    run(finished, "results/quickstart/summary.csv", *SMALL)
    assert rules_run(finished) == ["summarise"]
    assert set(summary(finished).settings) == {"", "k=50"}
    run(finished, *SMALL)
    assert not (figures / "sweeps/orl_lmcss_k.png").exists()


@in_turn
def test_verify_accepts_a_rerun_and_refuses_a_changed_figure(finished):
    run(finished, "keep_reference", *SMALL)
    assert "figures agree" in run(finished, "verify", *SMALL)
    changed = summary(finished)
    changed.loc[changed.metric.eq("psnr").idxmax(), "value"] += 0.05
    changed.to_csv(finished / "results/reference/quickstart/summary.csv", index=False)
    assert f"1 of {len(changed)} figures differ" in run(finished, "verify", *SMALL, fails=True)


@in_turn
def test_a_killed_run_resumes_on_one_core_to_the_same_tables(finished, tmp_path):
    first = subprocess.Popen(command(*SMALL), cwd=tmp_path, env=ENVIRONMENT, start_new_session=True)
    while first.poll() is None and not list(
        tmp_path.glob("results/cache/upscale/lmcss*/*/job.log")
    ):
        time.sleep(0.02)
    os.killpg(first.pid, signal.SIGSTOP)
    assert "another run is using" in run(tmp_path, *SMALL, fails=True)
    os.killpg(first.pid, signal.SIGKILL)
    first.wait()
    run(tmp_path, *SMALL)
    assert "degrade" not in rules_run(tmp_path)
    for table in ("summary.csv", "comparisons.csv", "tables/quality.md", "tables/recognition.tex"):
        here, there = (folder / "results/quickstart" / table for folder in (tmp_path, finished))
        assert here.read_text() == there.read_text()


def test_a_mistake_stops_plain_snakemake_without_a_traceback(tmp_path):
    snakemake = [
        sys.executable,
        "-m",
        "snakemake",
        *snakemake_arguments([]),
        "--config",
        "method__lmcss__kk=50,100",
    ]
    done = subprocess.run(snakemake, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith("error: method lmcss: unknown setting 'kk'")
    assert "Traceback" not in done.stderr
    assert not (tmp_path / "results").exists()


def test_the_wheel_carries_the_workflow(tmp_path):
    (wheel,) = WheelBuilder(str(workflow_folder())).build(
        directory=str(tmp_path), versions=["standard"]
    )
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    arguments = ["quality", "methods=bicubic", "scales=2"]
    output = run(tmp_path, *arguments, apart=True, PYTHONPATH=str(tmp_path / "site"))
    assert str(Path("site/facesr/_workflow")) in output
    assert "| Bicubic | 35.0" in (tmp_path / "results/quickstart/tables/quality.md").read_text()


def test_lfw_runs_from_pictures_that_are_there_already(shared, tmp_path):
    arguments = ["experiment=lfw", "methods=bicubic", "scales=5", "results/lfw/summary.csv"]
    run(tmp_path, *arguments, FACESR_DATA=str(shared / "data"))
    values = summary(tmp_path, "lfw").set_index(["method", "metric"]).value
    # From a separate implementation, with another detector's landmarks.
    assert values["bicubic", "psnr"] == pytest.approx(26.1, abs=0.5)
    assert values["original", "lbp_rank1"] == pytest.approx(0.2, abs=0.05)


def test_pairs_after_snakemakes_own_options_are_not_overrides():
    theirs = ["--cores", "2", "--default-resources", "slurm_account=lab", "mem_mb=9"]
    command = snakemake_arguments(["scales=4", *theirs, "dataset=lfw"])
    assert command[2:] == [*theirs, "--config", 'typed=["scales=4", "dataset=lfw"]']


@pytest.mark.parametrize("seed", "123")
def test_every_report_has_its_inputs_in_whatever_order_snakemake_looks(seed, tmp_path):
    targets = ["all", "export", "export_results"]
    output = run(tmp_path, *targets, *SMALL, "--dry-run", PYTHONHASHSEED=seed)
    assert "rule export_results" in output
