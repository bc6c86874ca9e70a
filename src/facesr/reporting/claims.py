"""A paper's claims, each put to a paired comparison."""

from typing import Any

import pandas as pd

from facesr.reporting.formats import Block, Cell
from facesr.reporting.items import ORIGINAL, Claim, Item
from facesr.reporting.metrics import decimals, metric_title, scale_title
from facesr.reporting.runs import Run, grouped
from facesr.reporting.summary import estimates

COLUMNS = [
    "Claim",
    "From",
    "Data",
    "Scale",
    "Metric",
    "Needs",
    "Difference",
    "Low",
    "High",
    "Verdict",
]
NOTE = (
    "Low and High bound the 95% interval of the difference, from a paired bootstrap over subjects. "
    "A claim holds if all of it is above what the claim needs, and does not hold if all is below. "
    "No correction is made for the number of claims."
)


def claims(runs: list[Run], item: Item, published: list[Any]) -> list[Block]:
    rows = [
        _row(claim, source, rivals + [r for r in runs if (r.item, r.method) == (source, ORIGINAL)])
        for claim in item.claims
        for source in claim.items
        for scale, rivals in grouped(
            (r for r in runs if r.item == source), lambda r: r.scale
        ).items()
        if claim.covers(scale)
    ]
    return [Block("Measured", NOTE, [("", name) for name in COLUMNS], rows)]


def verdict(low: float, high: float, needed: float) -> str:
    return "holds" if low > needed else "does not hold" if high < needed else "undecided"


def _row(claim: Claim, source: str, rivals: list[Run]) -> list[Cell]:
    first, second = (_scores(rivals, claim.metric, side) for side in (claim.above, claim.below))
    where = [claim.text, source, rivals[0].dataset, scale_title(rivals[0].dx, rivals[0].scale)]
    cells = [*map(Cell, where), Cell(metric_title(claim.metric)), Cell(f"{claim.by:g}", claim.by)]
    if first is None or second is None:
        return [*cells, Cell(""), Cell(""), Cell(""), Cell("not run")]
    value, low, high = estimates((first - second).to_frame("gap"))["gap"]
    figures = [Cell(f"{each:+.{decimals(claim.metric)}f}", each) for each in (value, low, high)]
    return [*cells, *figures, Cell(verdict(low, high, claim.by))]


def _scores(rivals: list[Run], metric: str, side: dict[str, Any]) -> pd.Series | None:
    """Return the scores of the first run with this method and these settings, if there is one."""
    wanted = dict(side)
    metric = wanted.pop("metric", metric)
    for run in rivals:
        known = {"method": run.method} | run.values | run.chosen
        if wanted.items() <= known.items() and metric in run.metrics:
            return run.metrics[metric]
    return None
