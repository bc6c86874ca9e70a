"""Figures that show faces."""

from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from facesr.arrays import Array, to_bytes
from facesr.reporting.items import Item
from facesr.reporting.runs import Run, grouped
from facesr.reporting.style import panels

ROWS = 8


def side_by_side(runs: list[Run], item: Item) -> Figure:
    """A few probes at each scale and under each condition, by every method."""
    scales = list(grouped(runs, lambda run: run.column).values())
    count = len(scales[0][0].faces("low"))
    each = min(max(ROWS // len(scales), 1), count)
    shown = spread_out(count, each * len(scales)).reshape(-1, each)
    if len({run.scale for run in runs}) == 1:  # Conditions compare best on the same faces.
        shown[:] = shown[0]
    variants = {run.row: run.title for run in runs}
    titles = [
        title if [*variants.values()].count(title) == 1 else row for row, title in variants.items()
    ]
    titles = ["Input", *titles] + ["Original"] * ("truth" in runs[0].files)
    figure, axes = panels(shown.size, len(titles), width=1.3, height=1.3)
    for rivals, picks, rows in zip(scales, shown, np.split(axes, len(scales)), strict=True):
        first, made = rivals[0], {run.row: run.sample(picks) for run in rivals}
        truth = [first.sample(picks, "truth")] if "truth" in first.files else []
        columns = [first.sample(picks, "low"), *map(made.get, variants), *truth]
        for place, row in enumerate(rows):
            row[0].set_ylabel(fill(first.column, 18), fontsize=8)
            for axis, faces in zip(row, columns, strict=True):
                if faces:
                    show(axis, faces.images[place], faces.region, faces.hidden)
                else:  # Another program has no results under this condition.
                    axis.set(xticks=[], yticks=[], frame_on=False)
    for axis, title in zip(axes[0], titles, strict=True):
        axis.set_title(fill(title, 19), fontsize=8)
    return figure


def spread_out(count: int, wanted: int) -> Array:
    """Return places spaced evenly through the probes, so that none is chosen for its looks."""
    return np.linspace(0, count - 1, wanted).round().astype(int)


def show(axis: Any, face: Array, region: Array | None = None, hidden: Array | None = None) -> None:
    """Draw a face of any size, black outside the large one's `region` and red where `hidden`."""
    if region is not None:
        rows, columns = map(spread_out, region.shape, face.shape[:2])
        face = np.where(region[rows][:, columns].T, face.T, 0).T
    axis.imshow(to_bytes(face), cmap="gray", vmin=0, vmax=255, interpolation="nearest")
    if hidden is not None:
        axis.imshow(hidden[..., None] * [1, 0, 0, 0.3], interpolation="nearest")
    axis.set(xticks=[], yticks=[])
