"""Curves of metrics against a setting that has several values."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from facesr.reporting.items import Item
from facesr.reporting.runs import Run, grouped, scale_title
from facesr.reporting.style import finish_curves, line_styles, panels
from facesr.reporting.summary import Estimate, differences


def sweep(runs: list[Run], item: Item) -> Figure:
    """The item's metrics against the setting that has most values."""
    return draw_sweep(max(find_sweeps(runs), key=lambda each: len(each.values)), item.metrics)


@dataclass(frozen=True)
class Sweep:
    """Runs on one dataset in which `setting` varies: one method's, or all if it is a corruption."""

    setting: str
    runs: list[Run]

    @property
    def values(self) -> list[Any]:
        return list(dict.fromkeys(run.values[self.setting] for run in self.runs))

    @property
    def has_one_method(self) -> bool:
        return len({run.method for run in self.runs}) == 1

    @property
    def name(self) -> str:
        method = self.runs[0].method if self.has_one_method else ""
        return re.sub(r"\W+", "_", f"{self.runs[0].source} {method} {self.setting}")

    @property
    def title(self) -> str:
        method = self.runs[0].title if self.has_one_method else "Each method"
        return f"{method} against {self.setting}, on {self.runs[0].source}"


def find_sweeps(runs: list[Run]) -> Iterator[Sweep]:
    for rivals in grouped((run for run in runs if run.values), lambda run: run.source).values():
        shared = dict.fromkeys(key for run in rivals for key in run.condition if key in run.values)
        sweeps = [Sweep(corruption, rivals) for corruption in shared] + [
            Sweep(setting, variants)
            for variants in grouped(rivals, lambda run: run.method).values()
            for setting in variants[0].values
            if setting not in shared
        ]
        yield from (each for each in sweeps if len(each.values) > 1)


def listed_curves(listing: Path) -> list[Path]:
    """Return the figures that the step `plot_sweeps` has listed."""
    return [listing.with_name(name) for name in listing.read_text(encoding="utf-8").split()]


def draw_sweep(sweep: Sweep, metrics: list[str] | None = None) -> Figure:
    """A panel for each metric and scale. Bands are 95% intervals of the change along a curve."""
    setting, runs = sweep.setting, sweep.runs
    available = dict.fromkeys(metric for run in runs for metric in run.metrics)
    usual = [metric for metric in available if not runs[0].legend[metric].minor]
    metrics = [metric for metric in metrics or () if metric in available] or usual
    others = {other.setting for other in find_sweeps(runs)} - {setting}

    def curve_name(run: Run) -> str:
        fixed = [
            f"{key}={value}"
            for key, value in run.values.items()
            if key in others and (key in run.chosen | run.condition or key.startswith("training_"))
        ]
        name = " ".join([run.title] * (not sweep.has_one_method) + fixed)
        return name or f"Mean, with the 95% interval of its change from the first {setting}"

    # A condition that was run at one value of the setting only makes no curve.
    curves = grouped(runs, lambda run: (curve_name(run), run.scale)).values()
    runs = [run for curve in curves if len(curve) > 1 for run in curve] or runs
    scales, styles = grouped(runs, lambda run: run.scale), line_styles(map(curve_name, runs))
    values = sweep.values
    numeric = all(type(value) in (int, float) for value in values)
    places = {value: value if numeric else i for i, value in enumerate(values)}
    changes = cache(_changes)  # One bootstrap of a curve serves all its metrics.
    figure, axes = panels(len(metrics), len(scales), height=2.3, sharex=True)
    for row, metric in zip(axes, metrics, strict=True):
        info = runs[0].legend[metric]
        label = info.title + f" ({info.unit})" * bool(info.unit)
        row[0].set_ylabel(fill(label + ", lower is better" * (info.higher_is_better is False), 24))
        for axis, rivals in zip(row, scales.values(), strict=True):
            scored = [run for run in rivals if metric in run.metrics]
            for name, curve in grouped(scored, curve_name).items():
                curve.sort(key=lambda run: places[run.values[setting]])
                x = [places[run.values[setting]] for run in curve]
                change = [(0.0, 0.0, 0.0), *changes(*curve).get(metric, ())]
                y, low, high = curve[0].metrics[metric].mean() + np.transpose(change)
                axis.plot(x, y, marker="o", markersize=4, **styles[name])
                axis.fill_between(x, low, high, color=styles[name]["color"], alpha=0.15, lw=0)
            axis.ticklabel_format(axis="y", useOffset=False)
    for top, bottom, rivals in zip(axes[0], axes[-1], scales.values(), strict=True):
        top.set_title(scale_title(rivals[0].dx, rivals[0].scale))
        bottom.set_xlabel(setting)
        bottom.tick_params(axis="x", labelsize=8, labelrotation=45)
    if numeric and 0 < 10 * min(values) <= max(values):
        axes[0, 0].set_xscale("log")
        axes[0, 0].xaxis.set_minor_locator(NullLocator())
    ticks = (sorted(values) if numeric else values)[:: len(values) // 9 + 1]
    axes[0, 0].set_xticks(
        [places[v] for v in ticks], [f"{v:g}" if numeric else str(v) for v in ticks]
    )
    return finish_curves(figure)


def _changes(*curve: Run) -> dict[str, list[Estimate]]:
    """Return, for each metric, the change from the curve's first run to each later one."""
    changes: dict[str, list[Estimate]] = {}
    for _, _, metric, change in differences(list(curve)):
        changes.setdefault(metric, []).append(change)
    return changes
