import numpy as np
import pandas as pd
import pytest

from facesr.reporting import tables
from facesr.reporting.claims import claims
from facesr.reporting.formats import Block, Cell, as_frame, as_latex, as_markdown, write_csv
from facesr.reporting.items import Item
from facesr.reporting.runs import Run
from facesr.reporting.summary import compare_all, per_image

SUBJECTS = ["007", "7", "NA", *(f"s{i}" for i in range(37))]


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
        made.append(Run("toy", "corrected", name, name.upper(), {}, 4, 10, {}, files, item="t"))
    return made


def test_subjects_stay_text(runs):
    assert per_image(runs).subject.tolist() == SUBJECTS * 4


def test_comparisons_are_paired(runs):
    row = compare_all(runs).set_index(["method", "versus_method"]).loc["ne", "bicubic"]
    assert row.value == pytest.approx(0.1)
    assert row.ci_high - row.ci_low == pytest.approx(2 * 1.96 * 0.05 / 40**0.5, rel=0.1)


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
    table = as_frame(claims(runs, Item(kind="claims", title="", claims=[claim]), []))
    assert table.Verdict.tolist() == [verdict]


def test_published_figures_stand_apart_from_measured_ones(runs):
    figures = [
        {"row": row, "dx": 10, "metric": "psnr", "value": 99.0} for row in ("LMCSS", "Other")
    ]
    item = Item(kind="quality", title="", metrics="psnr")
    measured, published = tables.quality(runs, item, [{"source": "a paper", "figures": figures}])
    assert [row[1].bold for row in measured.rows] == [False, True, False, False]
    assert [[cell.text for cell in row] for row in published.rows] == [["LMCSS", "99.0000"]]
    frame = as_frame([measured, published])
    assert frame.Source.tolist() == ["Measured on toy"] * 4 + ["Published: a paper"]


def test_text_stays_text_in_every_format(tmp_path):
    text = r"=a|<b>&50%_\x"
    blocks = [Block("Here", "", [("", "Name"), ("Gain", "dB")], [[Cell(text), Cell("-1.0", -1.0)]])]
    assert r"| =a\|\<b\>\&50%\_\\x | -1.0 |" in as_markdown("Title", blocks)
    expected = r"=a\textbar{}\textless{}b\textgreater{}\&50\%\_\textbackslash{}x & -1.0 \\"
    assert expected in as_latex("Title", blocks)
    write_csv(tmp_path / "table.csv", as_frame(blocks))
    assert (tmp_path / "table.csv").read_text().splitlines()[1] == f"Here,'{text},-1"
