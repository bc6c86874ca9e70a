"""Tables in the LM-CSS paper's layout: a row for each method, and columns for each scale.

Each function is a kind of table. It takes the runs, the item with the metrics that it is to show,
and the papers' printed figures, and returns a block of rows for each source.
"""

import math
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

import pandas as pd

from facesr.evaluation.bootstrap import FEWEST_PEOPLE
from facesr.evaluation.metric import AUC, RANK1, MetricInfo
from facesr.reporting import summary
from facesr.reporting.formats import Block, Cell
from facesr.reporting.items import ORIGINAL, Item
from facesr.reporting.layout import PlacedCell, difference_cell, layout, mean_cell, with_best
from facesr.reporting.notes import NO_INTERVAL
from facesr.reporting.runs import Run, as_metrics, grouped
from facesr.reporting.summary import estimates

Published = list[dict[str, Any]]
INTERVALS = "± is half of the 95% interval, from a bootstrap over subjects."
SECONDS = MetricInfo("Seconds", 2, higher_is_better=False)


def quality(runs: list[Run], item: Item, published: Published) -> list[Block]:
    measured = layout(_measured(runs), INTERVALS, ["Method"], with_best(_by_method(runs, item)))
    shown = {name: ((), run.legend[name]) for run in runs for name in _shown(run, item)}
    return [measured, *_published(published, runs, shown, ["Method"])]


def recognition(runs: list[Run], item: Item, published: Published) -> list[Block]:
    heads, scales = ["Method", "Recogniser"], [r.column for r in runs if r.method != ORIGINAL]
    recognisers = dict(runs[0].recognisers)
    if recognisers.keys() & {"dlib", "onnx"}:  # The published deep recogniser, to set beside ours.
        recognisers["vgg"] = "VGG-Face"
    metrics = {
        f"{name}_{measure}": ((title,), info)
        for name, title in recognisers.items()
        for measure, info in {"rank1": RANK1, "auc": AUC}.items()
    }
    placed, ceiling = [], []
    for run in filter(lambda run: run.files, runs):
        for metric, estimate in estimates(run.metrics).items():
            recogniser, info = metrics[metric]
            row, cell = (run.row, *recogniser), mean_cell(info, estimate)
            if run.method == ORIGINAL:
                ceiling += [PlacedCell(row, scale, info, cell) for scale in scales]
            else:
                placed.append(PlacedCell(row, run.column, info, cell))
    measured = layout(_measured(runs), INTERVALS, heads, with_best(placed) + ceiling)
    return [measured, *_published(published, runs, metrics, heads)]


def differences(runs: list[Run], item: Item, published: Published) -> list[Block]:
    """Each method minus the first, probe by probe."""
    upscaled = [run for run in runs if run.method != ORIGINAL]
    placed = [
        PlacedCell((run.row,), run.column, run.legend[name], difference_cell(run.legend[name], gap))
        for rivals in grouped(upscaled, lambda run: run.column).values()
        for run, _, name, gap in summary.differences(rivals)
        if name in item.metrics
    ]
    note = (
        f"Each row minus {upscaled[0].row}, with the 95% interval from a paired bootstrap over "
        "subjects. Bold intervals exclude zero."
    )
    lower = dict.fromkeys(p.metric.title for p in placed if p.metric.higher_is_better is False)
    note += f" Lower is better in {', '.join(lower)}." * bool(lower)
    return [layout(_measured(runs), note, ["Method"], placed)]


def robustness(runs: list[Run], item: Item, published: Published) -> list[Block]:
    """A row for each condition and a column for each method, in a block for each metric."""
    placed = [
        PlacedCell((run.column,), info.title, info._replace(title=run.row), cell)
        for run in runs
        if run.method != ORIGINAL
        for info, cell in _means(run, item)
    ]
    by_metric = grouped(placed, lambda each: each.group).values()
    return [layout(_measured(runs), INTERVALS, ["Small faces"], cells) for cells in by_metric]


def groups(runs: list[Run], item: Item, published: Published) -> list[Block]:
    """Each method's scores among the probes of each group, against the whole gallery."""
    upscaled = [run for run in runs if run.method != ORIGINAL]
    probes, placed, note = upscaled[0].faces("truth"), [], INTERVALS
    for run in upscaled:
        for group, scores in run.scores.groupby(probes.groups):
            people = scores.index.get_level_values("subject").nunique()
            row = run.row, str(group) or "(none)", f"{len(scores)} of {people} people"
            means = _means(run, item, as_metrics(scores))
            placed += [PlacedCell(row, run.column, *mean) for mean in means]
            note = f"{INTERVALS} {NO_INTERVAL}" if people < FEWEST_PEOPLE else note
    placed.sort(key=lambda each: each.row[1])
    return [layout(_measured(runs), note, ["Method", "Group", "Probes"], with_best(placed))]


def uncertainty(runs: list[Run], item: Item, published: Published) -> list[Block]:
    note = f"{INTERVALS} The constant half-width is the one with the same coverage of the probes."
    return [layout(_measured(runs), note, ["Method"], _by_method(runs, item))]


def timing(runs: list[Run], item: Item, published: Published) -> list[Block]:
    placed = []
    for run in runs:
        faces = run.faces()
        seconds = faces.seconds / len(faces)
        placed.append(PlacedCell((run.row,), run.column, SECONDS, Cell(f"{seconds:.4f}", seconds)))
    note = "CPU time for each face, on one core, with all probes in one batch and fitting apart."
    measured = layout(_measured(runs), note, ["Method"], placed)
    return [measured, *_published(published, runs, {"seconds": ((), SECONDS)}, ["Method"])]


def replication(runs: list[Run], item: Item, published: Published) -> list[Block]:
    """Measured beside published figures, for a benchmark whose data are the same as ours."""
    printed = {key: value for table in published for key, value in _printed(table).items()}
    placed = []
    for run in runs:
        row = run.title, run.settings, f"{run.scale:.3g}x"
        for name, (info, measured) in zip(_shown(run, item), _means(run, item), strict=True):
            cells = {"measured": measured}
            if not math.isnan(theirs := printed.get((run.title, run.dx, name), math.nan)):
                gap = run.metrics[name].mean() - theirs
                cells["published"] = Cell(f"{theirs:.{info.decimals}f}", theirs)
                cells["difference"] = Cell(f"{gap:+.{info.decimals}f}", gap)
            placed += [PlacedCell(row, info.title, MetricInfo(k), c) for k, c in cells.items()]
    note = f"{INTERVALS} Published: {'; '.join(table['source'] for table in published)}."
    return [layout(_measured(runs), note, ["Method", "Settings", "Scale"], placed)]


def _measured(runs: list[Run]) -> str:
    return f"Measured on {runs[0].source}"


def _shown(run: Run, item: Item) -> list[str]:
    return [name for name in item.metrics if name in run.metrics]


def _by_method(runs: list[Run], item: Item) -> list[PlacedCell]:
    return [PlacedCell((run.row,), run.column, *mean) for run in runs for mean in _means(run, item)]


def _means(
    run: Run, item: Item, scores: pd.DataFrame | None = None
) -> Iterator[tuple[MetricInfo, Cell]]:
    """Yield the mean of each of the item's metrics that the run has, over all or these scores."""
    if names := _shown(run, item):
        for name, estimate in estimates((run.metrics if scores is None else scores)[names]).items():
            yield run.legend[name], mean_cell(run.legend[name], estimate)


def _published(
    published: Published,
    runs: list[Run],
    metrics: Mapping[str, tuple[tuple[str, ...], MetricInfo]],
    heads: list[str],
) -> list[Block]:
    """Return the published figures for the methods and scales of `runs`, a block for each source.

    `metrics` gives, for each metric, the rest of its row's name and its column.
    """
    scales = {round(run.dx, 6): run.column for run in runs if run.dx and not run.condition}
    rows = dict.fromkeys(name for run in runs for name in _published_names(run))
    blocks = []
    for table in published:
        printed, placed = _printed(table), []
        for row, dx, metric in filter(printed.__contains__, product(rows, scales, metrics)):
            (rest, column), value = metrics[metric], printed[row, dx, metric]
            cell = Cell(f"{value:.{2 if metric in ('seconds', 'pooled_psnr') else 4}f}", value)
            placed.append(PlacedCell((row, *rest), scales[dx], column, cell))
        if placed:
            note = "These are the authors' figures, from other data and other code."
            blocks.append(layout(f"Published: {table['source']}", note, heads, placed))
    return blocks


def _printed(table: dict[str, Any]) -> dict[tuple[Any, ...], float]:
    return {(f["row"], f["dx"], f["metric"]): f["value"] for f in table["figures"]}


def _published_names(run: Run) -> list[str]:
    """A published row bears a method's title, with k where the paper has several."""
    return [run.title, f"{run.title} (k={(run.values | run.chosen).get('k')})"]
