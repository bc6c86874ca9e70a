"""A paper's claims, each put to a paired comparison."""

import math
from typing import Any

import pandas as pd

from facesr.evaluation.metric import MetricInfo
from facesr.reporting.claim import Claim, Selector, selects
from facesr.reporting.formats import Block, Cell
from facesr.reporting.items import ORIGINAL, Item
from facesr.reporting.runs import Run, grouped, scale_title
from facesr.reporting.summary import estimates

HEADS = ["Claim", "From", "Data", "Scale", "Metric", "Needs"]
JUDGEMENT = ["Difference", "Low", "High", "Verdict"]
FAIRER = ["Fairer difference", "Fairer verdict"]
NOTE = (
    "Low and High bound the 95% interval of the difference, from a paired bootstrap over subjects. "
    "A claim holds if all of it is above what the claim needs, and does not hold if all is below. "
    "No correction is made for the number of claims."
)
FAIRER_NOTE = (
    " Verdicts are against the rival as the paper ran it. Where the cited table runs the two "
    "otherwise, the columns called fairer have that comparison."
)


def claims(runs: list[Run], item: Item, published: list[Any]) -> list[Block]:
    """Return a row for each claim, cited item and scale."""
    fairer = any(claim.as_published for claim in item.claims)
    heads, rows = HEADS + JUDGEMENT + FAIRER * fairer, []
    for number, claim in enumerate(item.claims):
        for cited in claim.items:
            its = [run for run in runs if run.item == cited and run.claim in (None, number)]
            originals = [run for run in its if run.method == ORIGINAL]
            for scale, rivals in grouped(its, lambda run: run.scale).items():
                if claim.covers(scale):
                    rows.append(_row(claim, cited, rivals + originals)[: len(heads)])
    return [Block("Measured", NOTE + FAIRER_NOTE * fairer, [("", head) for head in heads], rows)]


def verdict(low: float, high: float, needed: float) -> str:
    if math.isnan(low):
        return "too few people"
    return "holds" if low > needed else "does not hold" if high < needed else "undecided"


def _row(claim: Claim, cited: str, runs: list[Run]) -> list[Cell]:
    known = {name: info for run in runs for name, info in run.legend.items()}
    info = known.get(claim.metric, MetricInfo(claim.metric))
    where = [claim.text, cited, runs[0].dataset, scale_title(runs[0].dx, runs[0].scale), info.title]
    heads = [*map(Cell, where), Cell(f"{claim.by:g}", claim.by)]
    tabled = [run for run in runs if run.claim is None]
    first, second = (_scores(tabled, claim.metric, side) for side in claim.sides)
    in_table = _judge(claim, info, first, second)
    if not (how := claim.as_published):
        return [*heads, *in_table, Cell(""), Cell("")]
    as_run = [run for run in runs if run.claim is not None]
    first = first if how.only_rival else _scores(as_run, claim.metric, claim.sides[0])
    second = _scores(as_run, claim.metrics[1], how.rival or claim.sides[1])
    return [*heads, *_judge(claim, info, first, second), in_table[0], in_table[-1]]


def _judge(claim: Claim, info: MetricInfo, first: Any, second: Any) -> list[Cell]:
    """Return the first side's lead, the bounds of its interval, and the verdict."""
    if first is None or second is None:
        return [Cell(""), Cell(""), Cell(""), Cell("not run")]
    lower_leads = claim.better is not None and info.higher_is_better is False
    lead = second - first if lower_leads else first - second
    estimate = estimates(lead.to_frame("lead"))["lead"]
    figures = [Cell("" if math.isnan(x) else f"{x:+.{info.decimals}f}", x) for x in estimate]
    return [*figures, Cell(verdict(estimate.ci_low, estimate.ci_high, claim.by))]


def _scores(runs: list[Run], metric: str, side: Selector) -> pd.Series | None:
    """Return the scores of the first run with this method and these settings, if there is one."""
    metric = side.get("metric", metric)
    for run in runs:
        if selects(side, run.method, run.values | run.chosen) and metric in run.metrics:
            return run.metrics[metric]
    return None
