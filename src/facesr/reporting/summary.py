"""Means and paired differences with their intervals, a row for each metric."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from facesr.evaluation.bootstrap import mean_with_interval
from facesr.reporting.runs import Run, grouped


class Estimate(NamedTuple):
    """A mean and its 95% interval, whose bounds are NaN if there are too few people for one."""

    value: float
    ci_low: float
    ci_high: float


COLUMNS = [
    "dataset",
    "method",
    "settings",
    "scale",
    "metric",
    *Estimate._fields,
    "dx",
    "images",
    "conventions",
]
LABELS = [*COLUMNS[:4], "conventions"]
VERSUS = ["versus_method", "versus_settings"]
# With more variants than this, each is compared with the first ones only.
MAX_RIVALS = 40


def estimates(metrics: pd.DataFrame) -> dict[Any, Estimate]:
    """Return the mean and interval of each column of per-image `metrics`."""
    scores = metrics.to_numpy(float)
    subjects = metrics.index.get_level_values("subject").to_numpy(str)
    present = ~np.isnan(scores.T)  # Strangers to the gallery have no rank.
    found = np.empty((len(present), 3))
    for alike in grouped(range(len(present)), lambda i: present[i].tobytes()).values():
        faces = present[alike[0]]
        found[alike] = mean_with_interval(scores[faces][:, alike], subjects[faces]).T
    return dict(zip(metrics, map(Estimate._make, found.tolist()), strict=True))


def differences(runs: list[Run], baselines: int = 1) -> Iterator[tuple[Run, Run, str, Estimate]]:
    """Yield (run, baseline, metric, their paired difference), for each metric that both have.

    Each of the first `baselines` runs is subtracted from all later ones, in one bootstrap.
    """
    aligned = pd.concat([run.metrics for run in runs], axis=1, keys=range(len(runs)))
    for first, baseline in enumerate(runs[:baselines]):
        known = set(baseline.metrics)
        if later := [(i, metric) for i, metric in aligned if i > first and metric in known]:
            subtracted = aligned[[(first, metric) for _, metric in later]].to_numpy()
            for (i, metric), estimate in estimates(aligned[later] - subtracted).items():
                yield runs[i], baseline, metric, estimate


def summarise(runs: list[Run]) -> pd.DataFrame:
    rows = [_row(run, *each) for run in runs for each in estimates(run.metrics).items()]
    return _table(rows, COLUMNS)


def compare_all(runs: list[Run]) -> pd.DataFrame:
    """Return every later run minus every earlier one of the same dataset, scale and condition."""
    rows = [
        _row(run, metric, estimate) | {"versus_method": b.method, "versus_settings": b.settings}
        for rivals in grouped(runs, lambda run: (run.source, run.column)).values()
        for run, b, metric, estimate in differences(rivals, MAX_RIVALS)
    ]
    return _table(rows, [*COLUMNS[:3], *VERSUS, *COLUMNS[3:]])


def per_image(runs: list[Run]) -> pd.DataFrame:
    tables = {tuple(getattr(run, key) for key in LABELS): run.scores for run in runs}
    return pd.concat(tables, names=LABELS).reset_index()


def _row(run: Run, metric: str, estimate: Estimate) -> dict[str, Any]:
    label = {key: getattr(run, key) for key in (*LABELS, "dx")}
    return label | {"metric": metric, "images": len(run.scores)} | estimate._asdict()


def _table(rows: list[dict[str, Any]], columns: list[str]) -> pd.DataFrame:
    # pooled_psnr says the same as the MSE.
    return pd.DataFrame([row for row in rows if row["metric"] != "mse"], columns=columns)
