import numpy as np
import pandas as pd
import pytest

from facesr.evaluation import METRICS
from facesr.evaluation.bootstrap import mean_with_interval
from facesr.reporting import tables
from facesr.reporting.claims import claims
from facesr.reporting.formats import (
    Block,
    Cell,
    as_columns,
    as_html,
    as_latex,
    as_markdown,
    write_csv,
)
from facesr.reporting.items import Item
from facesr.reporting.runs import Run
from facesr.reporting.summary import compare_all, differences, per_image

SUBJECTS = ["007", "7", "NA", *(f"s{i}" for i in range(37))]

LEGEND = {"psnr": METRICS["psnr"].info()}


@pytest.fixture
def runs(tmp_path):
    """Faces that differ by several dB, and methods that differ by 1 dB, 0.1 dB and chance."""
    rng = np.random.default_rng(0)
    faces, wobble = rng.normal(30, 3, 40), np.tile([0.05, -0.05], 20)
    made = []
    for name, gain in {
        "bicubic": 0,
        "lmcss": 1 + wobble,
        "ne": 0.1 + wobble,
        "line": 4 * wobble,
    }.items():
        scores = pd.DataFrame({"image": range(40), "subject": SUBJECTS, "psnr": faces + gain})
        scores.to_csv(tmp_path / f"{name}.csv", index=False)
        files = {"quality": tmp_path / f"{name}.csv"}
        made.append(
            Run("toy", "corrected", name, name.upper(), {}, 4, 10, {}, files, LEGEND, item="t")
        )
    return made


def test_subjects_stay_text(runs):
    assert per_image(runs).subject.tolist() == SUBJECTS * 4


def test_comparisons_are_paired(runs):
    row = compare_all(runs).set_index(["method", "versus_method"]).loc["ne", "bicubic"]
    assert row.value == pytest.approx(0.1)
    assert row.ci_high - row.ci_low == pytest.approx(2 * 1.96 * 0.05 / 40**0.5, rel=0.1)


def test_each_difference_is_over_the_probes_that_both_runs_score(runs, tmp_path):
    rng = np.random.default_rng(1)
    for run, known in zip(runs[1:], (30, 30, 20), strict=True):
        ranks = {"image": range(known), "subject": SUBJECTS[:known]}
        run.files["lbp"] = tmp_path / f"{run.method}-lbp.csv"
        table = pd.DataFrame(ranks | {"lbp_rank": rng.integers(1, 3, known)})
        table.sample(frac=1, random_state=0).to_csv(run.files["lbp"], index=False)
    found = list(differences(runs, baselines=4))
    assert [metric for _, _, metric, _ in found].count("lbp_rank1") == 3
    assert len(found) == 6 + 3
    for run, baseline, metric, estimate in found:
        gaps = (run.metrics[metric] - baseline.metrics[metric]).dropna().reset_index()
        expected = mean_with_interval(gaps[[metric]].to_numpy(), gaps.subject.to_numpy(str))
        assert estimate == pytest.approx(expected[:, 0])


def test_a_csv_file_has_seven_digits_and_empty_gaps(tmp_path):
    write_csv(tmp_path / "t.csv", {"a": [1 / 3, np.nan], "b": [None, "x,y"], "c": np.arange(2)})
    assert (tmp_path / "t.csv").read_text() == 'a,b,c\n0.3333333,,0\n,"x,y",1\n'


@pytest.mark.parametrize(
    ("method", "by", "verdict"),
    [
        ("lmcss", 0.5, "holds"),
        ("ne", 0, "holds"),
        ("ne", 0.5, "does not hold"),
        ("line", 0, "undecided"),
        ("ssr2", 0, "not run"),
    ],
)
def test_a_claim_is_judged_by_its_interval(runs, method, by, verdict):
    claim = {"above": {"method": method}, "below": {"method": "bicubic"}, "by": by}
    claim |= {"text": "It is better", "items": "t", "metric": "psnr"}
    table = as_columns(claims(runs, Item(kind="claims", title="", claims=[claim]), []))
    assert table["Verdict"] == [verdict]


def test_published_figures_stand_apart_from_measured_ones(runs):
    figures = [
        {"row": row, "dx": 10, "metric": "psnr", "value": 99.0} for row in ("LMCSS", "Other")
    ]
    item = Item(kind="quality", title="", metrics="psnr")
    measured, published = tables.quality(runs, item, [{"source": "a paper", "figures": figures}])
    assert [row[1].bold for row in measured.rows] == [False, True, False, False]
    assert [[cell.text for cell in row] for row in published.rows] == [["LMCSS", "99.0000"]]
    sources = as_columns([measured, published])["Source"]
    assert sources == ["Measured on toy"] * 4 + ["Published: a paper"]


def test_text_stays_text_in_every_format(tmp_path):
    text = r"=a|<b>&50%_\x"
    blocks = [Block("Here", "", [("", "Name"), ("Gain", "dB")], [[Cell(text), Cell("-1.0", -1.0)]])]
    assert r"| =a\|\<b\>\&50%\_\\x | -1.0 |" in as_markdown("Title", blocks)
    expected = r"=a\textbar{}\textless{}b\textgreater{}\&50\%\_\textbackslash{}x & -1.0 \\"
    assert expected in as_latex("Title", blocks)
    write_csv(tmp_path / "table.csv", as_columns(blocks))
    assert (tmp_path / "table.csv").read_text().splitlines()[1] == f"Here,'{text},-1,"


def test_few_people_get_no_interval_and_no_verdict(runs):
    for run in runs:
        pd.read_csv(run.files["quality"])[:7].assign(subject=[*"abcdefg"]).to_csv(
            run.files["quality"], index=False
        )
    (block,) = tables.quality(runs, Item(kind="quality", title="", metrics="psnr"), [])
    assert "±" not in as_markdown("", [block]).splitlines()[-1]
    claim = {"text": "", "items": "t", "metric": "psnr", "better": {"method": "lmcss"}, "worse": {}}
    table = as_columns(claims(runs, Item(kind="claims", title="", claims=[claim]), []))
    assert (table["Verdict"], table["Low"]) == (["too few people"], [None])


def test_a_wide_table_is_cut_between_its_groups_on_a_page():
    columns = [("", "Method"), *((f"x{scale}", f"m{i}") for scale in range(4) for i in range(5))]
    page = as_html([Block("Here", "", columns, [[Cell(str(i)) for i in range(21)]])])
    assert [row.count("<td") for row in page.splitlines() if "<td" in row] == [11, 11]
