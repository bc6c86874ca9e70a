"""Tables in the LM-CSS paper's layout: a row for each method, and columns for each scale."""

import math
from collections.abc import Mapping
from itertools import product
from typing import Any

from facesr.reporting import summary
from facesr.reporting.formats import Block, Cell
from facesr.reporting.items import ORIGINAL, Item
from facesr.reporting.layout import Entry, difference_cell, layout, mean_cell, with_best
from facesr.reporting.metrics import decimals, metric_title
from facesr.reporting.runs import Run, as_metrics, grouped
from facesr.reporting.summary import estimates

Published = list[dict[str, Any]]
INTERVALS = "± is half of the 95% interval, from a bootstrap over subjects."


def quality(runs: list[Run], item: Item, published: Published) -> list[Block]:
    metrics = _shown(runs, item.metrics or ["psnr", "ssim", "texture_consistency"])
    entries = [
        Entry((run.row,), run.column, metric, mean_cell(metric, estimate))
        for run in runs
        for metric, estimate in estimates(run.metrics[metrics]).items()
    ]
    measured = layout(_measured(runs), INTERVALS, ["Method"], with_best(entries))
    return [measured, *_published(published, runs, {m: ((), m) for m in metrics}, ["Method"])]


def recognition(runs: list[Run], item: Item, published: Published) -> list[Block]:
    heads, scales = ["Method", "Recogniser"], [r.column for r in runs if r.method != ORIGINAL]
    recognisers = dict(runs[0].recognisers)
    if recognisers.keys() & {"dlib", "onnx"}:  # The published deep recogniser, to set beside ours.
        recognisers["vgg"] = "VGG-Face"
    metrics = {
        f"{name}_{measure}": ((title,), measure)
        for name, title in recognisers.items()
        for measure in ("rank1", "auc")
    }
    entries, ceiling = [], []
    for run in filter(lambda run: run.files, runs):
        for metric, estimate in estimates(run.metrics).items():
            recogniser, measure = metrics[metric]
            row, cell = (run.row, *recogniser), mean_cell(measure, estimate)
            if run.method == ORIGINAL:
                ceiling += [Entry(row, scale, measure, cell) for scale in scales]
            else:
                entries.append(Entry(row, run.column, measure, cell))
    measured = layout(_measured(runs), INTERVALS, heads, with_best(entries) + ceiling)
    return [measured, *_published(published, runs, metrics, heads)]


def differences(runs: list[Run], item: Item, published: Published) -> list[Block]:
    """Each method minus the first, probe by probe."""
    upscaled = [run for run in runs if run.method != ORIGINAL]
    shown = item.metrics or ["psnr", *(f"{name}_rank1" for name in runs[0].recognisers)]
    entries = [
        Entry((run.row,), run.column, metric, difference_cell(metric, estimate))
        for rivals in grouped(upscaled, lambda run: run.column).values()
        for run, _, metric, estimate in summary.differences(rivals)
        if metric in shown
    ]
    note = (
        f"Each row minus {upscaled[0].row}, with the 95% interval from a paired bootstrap over "
        "subjects. Bold intervals exclude zero."
    )
    return [layout(_measured(runs), note, ["Method"], entries)]


def robustness(runs: list[Run], item: Item, published: Published) -> list[Block]:
    """A row for each condition and a column for each method, in a block for each metric."""
    blocks = []
    for metric in _shown(runs, item.metrics or ["psnr"]):
        entries = [
            Entry((run.column,), metric_title(metric), run.row, mean_cell(metric, estimate))
            for run in runs
            if run.method != ORIGINAL and metric in run.metrics
            for _, estimate in estimates(run.metrics[[metric]]).items()
        ]
        blocks.append(layout(_measured(runs), INTERVALS, ["Small faces"], entries))
    return blocks


def groups(runs: list[Run], item: Item, published: Published) -> list[Block]:
    """Each method's scores among the probes of each group, against the whole gallery."""
    upscaled = [run for run in runs if run.method != ORIGINAL]
    usual = ["psnr", "ssim", *(f"{name}_rank1" for name in runs[0].recognisers)]
    probes, entries = upscaled[0].faces("truth"), []
    for run in upscaled:
        for group, scores in run.scores.groupby(probes.groups):
            people = scores.index.get_level_values("subject").nunique()
            row = run.row, str(group) or "(none)", f"{len(scores)} of {people} people"
            entries += [
                Entry(row, run.column, metric, mean_cell(metric, estimate))
                for metric, estimate in estimates(as_metrics(scores)).items()
                if metric in (item.metrics or usual)
            ]
    entries.sort(key=lambda entry: entry.row[1])
    heads = ["Method", "Group", "Probes"]
    return [layout(_measured(runs), INTERVALS, heads, with_best(entries))]


def uncertainty(runs: list[Run], item: Item, published: Published) -> list[Block]:
    entries = [
        Entry((run.row,), run.column, metric, mean_cell(metric, estimate))
        for run in runs
        if run.files
        for metric, estimate in estimates(run.metrics).items()
    ]
    note = f"{INTERVALS} The constant half-width is the one with the same coverage of the probes."
    return [layout(_measured(runs), note, ["Method"], entries)]


def timing(runs: list[Run], item: Item, published: Published) -> list[Block]:
    entries = []
    for run in runs:
        faces = run.faces()
        seconds = faces.seconds / len(faces)
        entries.append(Entry((run.row,), run.column, "seconds", Cell(f"{seconds:.4f}", seconds)))
    note = "CPU time for each face, on one core, with all probes in one batch and fitting apart."
    measured = layout(_measured(runs), note, ["Method"], entries)
    return [measured, *_published(published, runs, {"seconds": ((), "seconds")}, ["Method"])]


def replication(runs: list[Run], item: Item, published: Published) -> list[Block]:
    """Measured beside published figures, for a benchmark whose data are the same as ours."""
    printed = {key: value for table in published for key, value in _printed(table).items()}
    rows = []
    for run in runs:
        cells = [Cell(run.title), Cell(run.settings), Cell(f"{run.scale:.3g}x")]
        for metric, estimate in estimates(run.metrics[["psnr", "ssim"]]).items():
            theirs, places = printed.get((run.title, run.dx, metric), math.nan), decimals(metric)
            gap = estimate.value - theirs
            beside = [Cell(f"{theirs:.{places}f}", theirs), Cell(f"{gap:+.{places}f}", gap)]
            cells += [mean_cell(metric, estimate), *([Cell("")] * 2 if math.isnan(gap) else beside)]
        rows.append(cells)
    columns = list(product(["PSNR", "SSIM"], ["measured", "published", "difference"]))
    note = f"{INTERVALS} Published: {'; '.join(table['source'] for table in published)}."
    return [
        Block(
            _measured(runs), note, [*product([""], ["Method", "Settings", "Scale"]), *columns], rows
        )
    ]


def _measured(runs: list[Run]) -> str:
    return f"Measured on {runs[0].source}"


def _shown(runs: list[Run], metrics: list[str]) -> list[str]:
    return [metric for metric in metrics if any(metric in run.metrics for run in runs)]


def _published(
    published: Published,
    runs: list[Run],
    metrics: Mapping[str, tuple[tuple[str, ...], str]],
    heads: list[str],
) -> list[Block]:
    """Return the published figures for the methods and scales of `runs`, a block for each source.

    `metrics` gives, for each metric, the rest of its row's name and its column.
    """
    scales = {round(run.dx, 6): run.column for run in runs if run.dx and not run.condition}
    rows = dict.fromkeys(name for run in runs for name in _published_names(run))
    blocks = []
    for table in published:
        printed, entries = _printed(table), []
        for row, dx, metric in filter(printed.__contains__, product(rows, scales, metrics)):
            (rest, column), value = metrics[metric], printed[row, dx, metric]
            cell = Cell(f"{value:.{2 if metric in ('seconds', 'pooled_psnr') else 4}f}", value)
            entries.append(Entry((row, *rest), scales[dx], column, cell))
        if entries:
            note = "These are the authors' figures, from other data and other code."
            blocks.append(layout(f"Published: {table['source']}", note, heads, entries))
    return blocks


def _printed(table: dict[str, Any]) -> dict[tuple[Any, ...], float]:
    return {(f["row"], f["dx"], f["metric"]): f["value"] for f in table["figures"]}


def _published_names(run: Run) -> list[str]:
    """A published row bears a method's title, with k where the paper has several."""
    return [run.title, f"{run.title} (k={(run.values | run.chosen).get('k')})"]
