"""A user's rule, metric, recogniser and experiment, and code of theirs that changes."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from runs import ENVIRONMENT, rules_run, run, summary

from facesr import InputError, load
from facesr.cli.run import workflow_folder
from facesr.pipeline.planning.planner import Planner

EXAMPLES = workflow_folder() / "examples"


def test_a_rule_of_ones_own_reads_a_result_under_plain_snakemake(tmp_path):
    overrides = ["dataset__folds=2", "methods=lmcss", "scales=4", "recognisers=[]"]
    snakemake = [sys.executable, "-m", "snakemake", "-c1", "-s", EXAMPLES / "own_rule.smk"]
    subprocess.run([*snakemake, "--config", *overrides], cwd=tmp_path, env=ENVIRONMENT, check=True)
    assert not (tmp_path / "results/quickstart").exists()
    run(tmp_path, "summarise", *overrides)
    scores = pd.read_csv(tmp_path / "results/quickstart/scores.csv").query("settings == 'k=150'")
    hardest = pd.read_csv(tmp_path / "hardest_faces/lmcss_x4.csv")
    assert np.allclose(hardest.psnr, np.sort(scores.psnr)[:10])


def test_a_model_that_is_looked_up_has_its_variants_settings(tiny):
    (tiny / "Snakefile").write_text(
        "import facesr\ninclude: facesr.WORKFLOW\n"
        "rule mine:\n    input: result_of('fitted_model', method='ne', k=9)\n"
    )
    run(tiny, "--snakefile", "Snakefile", "experiment=tiny", "methods=ne", "method.ne.k=3,9")
    (file,) = tiny.glob("results/cache/fitted_model/*/*/fold0.npz")
    assert load(file).method.k == 9


def test_the_lookup_finds_one_run_or_says_why_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plan = Planner(workflow_folder(), {}).plan()
    steps = {"scores": "score", "lbp": "recognise", "low": "degrade", "calibrate": "calibrate"}
    for result, step in steps.items():
        assert plan.jobs[plan.find(result, method="lmcss", k="50", scale="40/15")].step == step
    upscaling = plan.jobs[plan.find("faces", "faces", method="lmcss", k=50, scale=4)].settings
    assert (upscaling["settings"]["k"], upscaling["degradation"]["scale"]) == (50, 4)
    for result, settings, message in [
        ("scores", {"method": "lmcss", "scale": 4}, "2 runs .* tell them apart by k"),
        ("scores", {"method": "lmcs"}, "no run has method=lmcs; this configuration has .*lmcss"),
        ("scores", {"method": "ne", "scale": 3}, "no run has scale=3"),
        ("score", {"method": "ne", "scale": 4}, "Did you mean 'scores'"),
    ]:
        with pytest.raises(InputError, match=message):
            plan.find(result, **settings)


def test_a_metric_and_a_recogniser_of_ones_own_join_every_table_and_claim(tiny):
    shutil.copy(EXAMPLES / "config/experiment/my_faces.yaml", tiny / "config/experiment")
    with (tiny / "config/experiment/my_faces.yaml").open("a") as file:
        print(
            "      - {text: Less, items: quality, metric: mean_error, better: {method: lmcss},"
            " worse: {method: bicubic}, as_published: {design: {conventions: released},"
            " only_rival: true}}",
            file=file,
        )
    output = run(
        tiny, "experiment=my_faces", f"add={EXAMPLES}/own_scores.py", "method.lmcss.k=30,33"
    )
    assert len(output.splitlines()) < 25
    assert output.splitlines()[-1].endswith("results/my_faces/report.html")
    rows = summary(tiny, "my_faces").query("conventions == 'corrected'")
    errors = rows.query("metric == 'mean_error'").set_index(["method", "settings"]).value
    bicubic = rows.query("method == 'bicubic'").set_index("metric").value
    assert f"{bicubic['psnr']:.2f} / {bicubic['lbp_rank1']:.2f}" in output

    def table(name):
        return (tiny / f"results/my_faces/tables/{name}.md").read_text()

    assert f"**{errors.min():.2f} ±" in table("quality")
    assert f"**{errors.max():.2f} ±" not in table("quality")
    assert "33 training faces; 18 probes of 9 people. Faces are scored in 8-bit" in table("quality")
    assert "luma, with no border removed" in table("quality")
    assert "LM-CSS: 33 training faces topped up" in table("quality")
    assert "| Bicubic | Correlation |" in table("recognition")
    assert all(column in table("differences") for column in (": MAE", ": Correlation Rank-1"))
    claims = pd.read_csv(tiny / "results/my_faces/tables/claims.csv").set_index("Claim")
    for k in (30, 33):
        claim, lead = claims.loc[f"Less (k={k})"], errors["bicubic", ""] - errors["lmcss", f"k={k}"]
        assert claim["Fairer difference"] == pytest.approx(lead, abs=1e-5)
        assert claim["Difference"] > claim["Fairer difference"] > 0
    page = (tiny / "results/my_faces/report.html").read_text()
    assert page.index('<section id="faces">') < page.index("<nav>") < page.index("<table>")


PLUGIN = """
import importlib, pathlib, runpy, sys
import facesr, helpers.ops

class Package(facesr.Method):
    def upscale(self, arrays, low, task):
        return task.enlarge(low) + helpers.SHIFT

class Hidden(facesr.Method):
    def upscale(self, arrays, low, task):
        sys.path.append("lib")
        return task.enlarge(low) + importlib.import_module("their" + "_model").SHIFT

class ByPath(facesr.Method):
    def upscale(self, arrays, low, task):
        return task.enlarge(low) + runpy.run_path("lib/their_model.py")["SHIFT"]

class Folder(facesr.Method):
    upscale_only = ("weights",)
    weights: pathlib.Path
    def upscale(self, arrays, low, task):
        return task.enlarge(low) + float((self.weights / "shift.txt").read_text())
"""


def test_a_result_follows_all_that_a_plugin_imports_or_is_pointed_to(tiny):
    files = {
        "helpers/__init__.py": "SHIFT = ",
        "lib/their_model.py": "SHIFT = ",
        "w,1/shift.txt": "",
    }

    def psnr_after(shift, *changed):
        for name in changed:
            (tiny / name).parent.mkdir(exist_ok=True)
            (tiny / name).write_text(f"{files[name]}{shift}")
            os.utime(tiny / name, (0, 0))  # As after unzip.
        (tiny / "helpers/ops.py").touch()
        arguments = [
            "experiment=tiny",
            "methods=folder",
            "add=plug.py",
            "method.folder.weights=w,1",
        ]
        run(tiny, "summarise", *arguments, apart=True)
        return summary(tiny, "tiny").query("metric == 'psnr'").set_index("method").value

    (tiny / "plug.py").write_text(PLUGIN)
    assert (psnr_after(10, *files) > 20).all()
    assert (psnr_after(60, "lib/their_model.py", "w,1/shift.txt") > 20).to_dict() == {
        "folder": False,
        "package": True,
        "hidden": False,
        "by_path": False,
    }
    assert rules_run(tiny).count("upscale") == 3
    assert (psnr_after(60, "helpers/__init__.py") < 20).all()
