"""Means and paired differences with their intervals, a row for each metric."""

from itertools import combinations
from typing import Any

import pandas as pd

from facesr.evaluation.bootstrap import mean_with_interval
from facesr.reporting.runs import Run, grouped

ESTIMATE = ["value", "ci_low", "ci_high"]
COLUMNS = [
    "dataset",
    "method",
    "settings",
    "scale",
    "metric",
    *ESTIMATE,
    "dx",
    "images",
    "conventions",
]
LABELS = [*COLUMNS[:4], "conventions"]
VERSUS = ["versus_method", "versus_settings"]
# With more variants than this, each is compared with the first ones only.
MAX_RIVALS = 40


def estimates(metrics: pd.DataFrame) -> pd.DataFrame:
    """Return the mean and interval of each column of per-image `metrics`, as a row."""
    if metrics.isna().any(axis=None):  # Strangers to the gallery have no rank.
        return pd.concat([estimates(metrics[[name]].dropna()) for name in metrics])
    subjects = metrics.index.get_level_values("subject").to_numpy(str)
    values = mean_with_interval(metrics.to_numpy(float), subjects)
    return pd.DataFrame(values.T, index=metrics.columns, columns=ESTIMATE)


def difference(run: Run, other: Run) -> pd.DataFrame:
    """Return the paired estimates of `run` minus `other`, for the metrics that both have."""
    both = run.metrics.columns.intersection(other.metrics.columns)
    return estimates(run.metrics[both] - other.metrics[both])


def summarise(runs: list[Run]) -> pd.DataFrame:
    rows = [row for run in runs for row in _rows(run, estimates(run.metrics))]
    return pd.DataFrame(rows, columns=COLUMNS)


def compare_all(runs: list[Run]) -> pd.DataFrame:
    """Return every later run minus every earlier one of the same dataset, scale and condition."""
    rows = [
        row | {"versus_method": first.method, "versus_settings": first.settings}
        for rivals in grouped(runs, lambda run: (run.source, run.column)).values()
        for (place, first), (_, second) in combinations(enumerate(rivals), 2)
        if place < MAX_RIVALS
        for row in _rows(second, difference(second, first))
    ]
    return pd.DataFrame(rows, columns=[*COLUMNS[:3], *VERSUS, *COLUMNS[3:]])


def per_image(runs: list[Run]) -> pd.DataFrame:
    tables = {tuple(getattr(run, key) for key in LABELS): run.scores for run in runs}
    return pd.concat(tables, names=LABELS).reset_index()


def _rows(run: Run, estimated: pd.DataFrame) -> list[dict[str, Any]]:
    label = {key: getattr(run, key) for key in (*LABELS, "dx")}
    return [
        label | {"metric": metric, "images": len(run.scores)} | estimate
        for metric, estimate in estimated.to_dict("index").items()
        if metric != "mse"  # pooled_psnr says the same.
    ]
