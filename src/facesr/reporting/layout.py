"""Cells with their intervals, and their arrangement in rows and columns."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from facesr.reporting.formats import Block, Cell
from facesr.reporting.metrics import decimals, metric_title
from facesr.reporting.runs import grouped
from facesr.reporting.summary import Estimate


class Entry(NamedTuple):
    """One cell, and where it stands."""

    row: tuple[str, ...]
    scale: str
    metric: str
    cell: Cell


def layout(source: str, note: str, heads: list[str], entries: Iterable[Entry]) -> Block:
    """Arrange cells in rows and columns, each in order of first appearance."""
    cells = {(entry.row, entry.scale, entry.metric): entry.cell for entry in entries}
    rows = dict.fromkeys(row for row, _, _ in cells)
    columns = dict.fromkeys((scale, metric) for _, scale, metric in cells)
    return Block(
        source,
        note,
        [("", head) for head in heads] + [(scale, metric_title(m)) for scale, m in columns],
        [[*map(Cell, row), *(cells.get((row, *c), Cell("")) for c in columns)] for row in rows],
    )


def with_best(entries: list[Entry]) -> list[Entry]:
    """Put the best value of each column in bold, among rows that differ in their first cell."""
    rivals = grouped(entries, lambda entry: (entry.row[1:], entry.scale, entry.metric))
    marked = []
    for row, scale, metric, cell in entries:
        values: list[Any] = [rival.cell.value for rival in rivals[row[1:], scale, metric]]
        best = len(values) > 1 and cell.value == (min if metric == "mse" else max)(values)
        marked.append(Entry(row, scale, metric, replace(cell, bold=best)))
    return marked


def mean_cell(metric: str, estimate: Estimate) -> Cell:
    (value, low, high), places = estimate, decimals(metric)
    return Cell(f"{value:.{places}f} ±{(high - low) / 2:.{places}f}", value)


def difference_cell(metric: str, estimate: Estimate) -> Cell:
    text = "{:+.{n}f} [{:+.{n}f}, {:+.{n}f}]".format(*estimate, n=decimals(metric))
    return Cell(text, estimate.value, bold=estimate.ci_low > 0 or estimate.ci_high < 0)
