"""Figures of scores: cumulative match curves, verification, and neighbourhoods."""

from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from facesr.reporting.items import Item
from facesr.reporting.runs import Run, grouped
from facesr.reporting.style import finish_curves, line_styles, panels
from facesr.storage import load_archive

MAX_RANK = 100


def cmc(runs: list[Run], item: Item) -> Figure:
    """The share of probes whose subject is within each rank: a row for each recogniser.

    A cross-resolution recogniser, which has no ceiling, is a rival in the rows of the others.
    """
    ceiling, *upscaled = runs
    titles, scales = ceiling.recognisers, grouped(upscaled, lambda run: run.column).values()
    rows = list(ceiling.files or titles)
    styles = _styles(ceiling, upscaled)
    worst = max(run.scores[f"{name}_rank"].max() for run in runs for name in run.files)
    ranks = np.arange(1, np.clip(worst, 2, MAX_RANK) + 1)
    figure, axes = panels(len(rows), len(scales), sharey="row")
    for row, recogniser in zip(axes, rows, strict=True):
        row[0].set_ylabel(fill(f"Identification rate, {titles[recogniser]}", 32))
        for axis, rivals in zip(row, scales, strict=True):
            for run, name in [(each, name) for each in [*rivals, ceiling] for name in each.files]:
                rates = np.mean(
                    run.scores[f"{name}_rank"].dropna().to_numpy()[:, None] <= ranks, axis=0
                )
                if name == recogniser:
                    axis.plot(ranks, rates, linewidth=1.2, **styles[run.row])
                elif name not in rows:
                    axis.plot(ranks, rates, "k-.", linewidth=1.2, label=titles[name])
            axis.set(title=rivals[0].column, xlabel="Rank")
            axis.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    return finish_curves(figure)


def roc(runs: list[Run], item: Item) -> Figure:
    """Verifications against false accepts: a row for each recogniser."""
    ceiling, *upscaled = runs
    scales = grouped(upscaled, lambda run: run.column)
    styles = _styles(ceiling, upscaled)
    figure, axes = panels(len(ceiling.files), len(scales), sharey=True, sharex=True)
    for row, name in zip(axes, ceiling.files, strict=True):
        row[0].set_ylabel(fill(f"Verification rate, {ceiling.recognisers[name]}", 32))
        for axis, (title, rivals) in zip(row, scales.items(), strict=True):
            for run in [*rivals, ceiling]:
                curve = load_archive(run.files[name])[1]
                x, y = np.r_[0, curve["false_accepts"], 1], np.r_[0, curve["verified"], 1]
                axis.step(x, y, where="post", linewidth=1.2, **styles[run.row])
            axis.set(title=title, xlabel="False accept rate", xscale="log", xlim=(1e-3, 1))
    return finish_curves(figure)


def _styles(ceiling: Run, upscaled: list[Run]) -> dict[str, dict[str, Any]]:
    dotted = {"color": "black", "linestyle": ":", "label": ceiling.row}
    return line_styles(run.row for run in upscaled) | {ceiling.row: dotted}


def pairs(runs: list[Run], item: Item) -> Figure:
    """The item's metrics against k, solid and dotted, in a colour for each scale."""
    metrics = item.metrics
    scales = grouped(runs, lambda run: run.column)
    figure, ((axis,),) = panels(1, 1, width=7.5, height=4.2)
    for (name, rivals), style in zip(scales.items(), line_styles(scales).values(), strict=True):
        rivals.sort(key=lambda run: run.values["k"])
        sizes = [run.values["k"] for run in rivals]
        for metric, dashes in zip(metrics, "-:", strict=False):
            means = [run.scores[metric].mean() for run in rivals]
            axis.plot(
                sizes, means, dashes, marker=".", color=style["color"], label=name * (dashes == "-")
            )
    for metric, dashes in zip(metrics, "-:", strict=False):
        axis.plot([], [], dashes, color="black", label=runs[0].legend[metric].title)
    share = any(metric.startswith("preserved") for metric in metrics)
    axis.set(xlabel="k", ylabel="Share of the true neighbours" if share else "RMSE (grey levels)")
    return finish_curves(figure)
