"""The whole LM-CSS paper, on small trees in the layouts of its licensed sets."""

import licensed_trees
import pandas as pd
import pytest
import yaml
from runs import run

from facesr.cli.run import workflow_folder

pytestmark = pytest.mark.xdist_group("paper")
pytest.importorskip("dlib")

# The trees have 30 training faces, so every k must shrink. Two slow methods are only for a figure.
SMALL = """\
# @package _global_
defaults: [lmcss_paper]
scales: [4]
methods: [bicubic, eigen_patches, line, lmcss]
method: {line: {k: 28}, lmcss: {k: [28]}, srcnn: {steps: 5}, ncsr: {iterations: 2}}
_replies: {method: {line: {k: [28]}, lmcss: {k: [28, all]}}}
_neighbourhoods: {method: {ne_hrm: {k: [5, 10]}}}
_wild: {methods: [bicubic, lmcss], method: {lmcss: {k: 35}}}
report:
  figure_1: {design: ["${_sets.analysis}", "${_ne}"]}
  figure_2: {design: ["${_sets.analysis}", "${_ne}"]}
  figure_9: {design: {method: {lmcss: {k: [28, all]}}}}
_ne: {methods: [ne], method: {ne: {k: [10, all]}}, recognisers: []}
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    licensed_trees.build_all(folder / "data")
    licensed_trees.write(folder / "config/experiment/small.yaml", SMALL)
    return folder


def test_a_missing_set_gets_one_message_and_blocks_only_its_own_tables(folder):
    (folder / "data/caspeal").rename(folder / "aside")
    refusal = run(folder, "--dry-run", "experiment=small", fails=True)
    run(folder, "--dry-run", "table_1", "figure_4", "experiment=small")
    (folder / "aside").rename(folder / "data/caspeal")
    where, possible = refusal.splitlines()[-2:]
    assert where.startswith("error: CAS-PEAL-R1 is missing. Apply for it at http")
    assert where.endswith(str(folder / "data/caspeal"))
    assert "table_1, table_3, table_5, table_6, table_8, figure_1" in possible


def test_every_table_and_figure_is_made(folder):
    run(folder, "experiment=small")
    results = folder / "results/small"
    paper = yaml.safe_load((workflow_folder() / "config/experiment/_lmcss.yaml").read_text())
    assert {path.stem for path in results.glob("*s/*.[mp]*")} == set(paper["report"])
    summary = pd.read_csv(results / "summary.csv").query("method == 'lmcss'")
    worst = summary.groupby(["metric", "dataset"]).value.min()
    assert len(worst["psnr"]) == 3
    assert worst["psnr"].min() > 20
    assert worst[["lbp_auc", "gabor_auc", "dlib_auc"]].min() > 0.6
    claims = pd.read_csv(results / "tables/claims.csv")
    aligning = claims[claims.Claim == "Aligning the dictionary helps in the wild"]
    assert set(aligning.Verdict) == {"too few people"}
    assert (aligning[["Difference", "Fairer difference"]] > 0).any().all()
    # The main verdict is under the released conventions, which change every face a little.
    assert (aligning["Difference"] != aligning["Fairer difference"]).all()
