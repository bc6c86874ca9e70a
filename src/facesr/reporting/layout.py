"""Cells with their intervals, and their arrangement in rows and columns."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from facesr.evaluation.metric import MetricInfo
from facesr.reporting.formats import Block, Cell
from facesr.reporting.runs import grouped
from facesr.reporting.summary import Estimate


class PlacedCell(NamedTuple):
    """One cell, and where it stands: its row's heads, its group of columns, and its column."""

    row: tuple[str, ...]
    group: str
    metric: MetricInfo
    cell: Cell


def layout(source: str, note: str, heads: list[str], placed: Iterable[PlacedCell]) -> Block:
    """Arrange cells in rows and columns, each in order of first appearance."""
    cells = {(each.row, each.group, each.metric.title): each.cell for each in placed}
    rows = dict.fromkeys(row for row, _, _ in cells)
    groups = grouped(dict.fromkeys((group, title) for _, group, title in cells), lambda c: c[0])
    columns = [column for group in groups.values() for column in group]
    return Block(
        source,
        note,
        [("", head) for head in heads] + columns,
        [[*map(Cell, row), *(cells.get((row, *c), Cell("")) for c in columns)] for row in rows],
    )


def with_best(placed: list[PlacedCell]) -> list[PlacedCell]:
    """Put the best value of each column in bold, among rows that differ in their first cell."""
    rivals = grouped(placed, lambda each: (each.row[1:], each.group, each.metric))
    marked = []
    for row, group, metric, cell in placed:
        values: list[Any] = [rival.cell.value for rival in rivals[row[1:], group, metric]]
        compared = len(values) > 1 and metric.higher_is_better is not None
        best = compared and cell.value == (max if metric.higher_is_better else min)(values)
        marked.append(PlacedCell(row, group, metric, replace(cell, bold=best)))
    return marked


def mean_cell(metric: MetricInfo, estimate: Estimate) -> Cell:
    (value, low, high), places = estimate, metric.decimals
    interval = "" if math.isnan(low) else f"±{(high - low) / 2:.{places}f}"
    return Cell(f"{value:.{places}f}", value, interval=interval)


def difference_cell(metric: MetricInfo, estimate: Estimate) -> Cell:
    value, low, high = (f"{each:+.{metric.decimals}f}" for each in estimate)
    interval = "" if math.isnan(estimate.ci_low) else f"[{low}, {high}]"
    return Cell(value, estimate.value, estimate.ci_low > 0 or estimate.ci_high < 0, interval)
