"""The whole SSR2 paper, on small trees in the layouts of its licensed sets."""

import licensed_trees
import pandas as pd
import pytest
import yaml
from runs import run, summary

from facesr.cli.run import workflow_folder

pytest.importorskip("dlib")

SMALL = """\
# @package _global_
defaults: [ssr2_paper]
scales: [16]
methods: [bspline, ssr2]
method:
  ssr2: {prior: [l1, l2]}
  selfex: {levels: 1, rounds: 1}
  selfex_staged: {levels: 1, rounds: 1}
_with_safeguarded: {ssr2: {each: [{}, {prior: l2}]}}
_in_stages: {methods: [selfex_staged]}
_sets: {sizes: [20, all]}
_rivals: {methods: [bspline, ssr2], method: {ssr2: {prior: l1}}}
_noise: {scales: [16], degradation: {noise: [0, 8.06]}}
_occluded: {degradation: {occlusion: [none, mouth]}}
_misplaced: {degradation: {landmark_error: [0, 4]}}
report:
  table_1: {design: {methods: [bspline, ssr2, selfex]}}
  real_case: {design: {methods: [bspline, ssr2], method: {ssr2: {prior: l1}}}}
  unpenalised: {design: {method: {ssr2: {prior: l2}}}}
  figure_9: {design: {scales: [16]}}
  figure_10: {design: {methods: [ssr2, bspline]}}
"""


def test_every_table_and_figure_is_made(tmp_path):
    licensed_trees.build_ssr2(tmp_path / "data")
    licensed_trees.write(tmp_path / "config/experiment/small.yaml", SMALL)
    run(tmp_path, "experiment=small")
    results = tmp_path / "results/small"
    paper = yaml.safe_load((workflow_folder() / "config/experiment/_ssr2.yaml").read_text())
    assert {path.stem for path in results.glob("*s/*.[mp]*")} == set(paper["report"])

    rows = summary(tmp_path, "small").query("method == 'bspline' and metric == 'pooled_psnr'")
    psnr = rows.set_index(["dataset", "settings"]).value.sort_index()
    shape_free = psnr["multipie, shape-free"]
    assert 20 < shape_free["noise=8.06"] < shape_free[""] > shape_free["occlusion=mouth"]
    real = psnr["multipie, shape-free, landmarks from the small picture", ""]
    assert real == pytest.approx(shape_free[""], abs=1.5)
    scores = pd.read_csv(results / "scores.csv", keep_default_na=False, na_values={"mse": ""})
    errors = scores.query(
        "method == 'bspline' and settings == '' and dataset == 'multipie, shape-free'"
    ).mse
    assert 10 ** (shape_free[""] / 10) == pytest.approx(255**2 / errors.mean(), rel=1e-5)
    claims = pd.read_csv(results / "tables/claims.csv").set_index("Claim")
    assert set(claims.Verdict["SSR2 gains 7 dB or more over interpolation"]) == {"does not hold"}
    assert claims.Verdict["SSR2 beats SRGAN"] == "not run"
    # Each verdict is against the rival as the paper ran it, and table 1's stands beside it.
    table = summary(tmp_path, "small").query("metric == 'pooled_psnr'")
    table = table[table.dataset == "multipie, shape-free"].set_index(["method", "settings"]).value
    plain = table["ssr2", "safeguards=False prior=l1"]
    selfex, l2 = claims.loc["SSR2 beats SelfEx"], claims.loc["L1 beats L2"]
    assert selfex["Difference"] == pytest.approx(plain - table["selfex_staged"].item(), abs=0.01)
    assert selfex["Fairer difference"] == pytest.approx(plain - table["selfex"].item(), abs=0.01)
    tuned = table["ssr2", "safeguards=False prior=l2"]
    assert l2["Fairer difference"] == pytest.approx(plain - tuned, abs=0.01)
    assert l2["Difference"] > l2["Fairer difference"]
