"""A run: one variant of a method at one scale, with the files that its jobs made."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from facesr.arrays import Array
from facesr.evaluation.metric import MetricInfo
from facesr.evaluation.quality import pooled_psnr
from facesr.faces import FaceSet

Key = TypeVar("Key", bound=Hashable)
T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Run:
    """One variant of a method, at one scale and under one condition, as a report reads it.

    `files` has the results that the report asked for, by name. Its CSV files hold a row for each
    probe, and `scores` joins them all.
    """

    dataset: str
    conventions: str
    method: str
    title: str
    chosen: dict[str, Any]  # The settings that the configuration names.
    scale: float
    dx: float | None  # Pixels between the eyes of the small face.
    recognisers: dict[str, str]  # Titles, by name.
    files: dict[str, Path]
    legend: dict[str, MetricInfo] = field(default_factory=dict)  # How to show each metric.
    values: dict[str, Any] = field(default_factory=dict)  # All settings, of the degradation too.
    condition: dict[str, Any] = field(default_factory=dict)  # The small faces' corruptions.
    faces_used: dict[str, Any] = field(default_factory=dict)  # Their numbers, by role.
    note: str = ""  # What was done for it beyond the published method.
    item: str = ""  # For claims: the table or figure that it belongs to,
    claim: int | None = None  # and the claim for which alone it is run as its paper ran it.

    @property
    def settings(self) -> str:
        return _listed(self.chosen | self.condition)

    @property
    def column(self) -> str:
        """The name of the small faces, which rival runs share."""
        return f"{scale_title(self.dx, self.scale)} {_listed(self.condition)}".strip()

    @property
    def row(self) -> str:
        """The run's name in tables and legends."""
        return f"{self.title} ({_listed(self.chosen)})" if self.chosen else self.title

    @property
    def source(self) -> str:
        """The data, and the conventions if they are not the usual ones."""
        usual = self.conventions == "corrected"
        return self.dataset if usual else f"{self.dataset}, with conventions={self.conventions}"

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Every score of every probe, indexed by image and subject."""
        text = {"image": str, "subject": str}  # Even for subjects called 007 or NA.
        tables = [
            pd.read_csv(path, dtype=text, keep_default_na=False).set_index(list(text))
            for path in self.files.values()
            if path.suffix == ".csv"
        ]
        return pd.concat(tables, axis=1) if tables else pd.DataFrame()

    @cached_property
    def metrics(self) -> pd.DataFrame:
        """The same, in the form whose means are reported."""
        return as_metrics(self.scores)

    def faces(self, which: str = "faces") -> FaceSet:
        """Return the upscaled faces, the `low` inputs or the `truth`."""
        return FaceSet.load(self.files[which])

    def sample(self, picks: Array, which: str = "faces") -> FaceSet:
        """Return `faces` with only the picked images, so that a figure can hold many runs'."""
        faces = self.faces(which)
        return replace(faces, images=faces.images[picks])


def as_metrics(scores: pd.DataFrame) -> pd.DataFrame:
    """Return the scores whose means are reported: in place of a rank, whether it is the first."""
    metrics = scores.copy()
    ranks = [column for column in metrics if column.endswith("_rank")]
    metrics[ranks] = (metrics[ranks] == 1).astype(float).where(metrics[ranks].notna())
    if "mse" in metrics:
        metrics["pooled_psnr"] = pooled_psnr(metrics["mse"].to_numpy())
    return metrics.rename(columns={rank: f"{rank}1" for rank in ranks})


def load_runs(
    described: list[dict[str, Any]], legend: dict[str, Any], files: list[Path]
) -> list[Run]:
    """Return the runs of a job, each of which names its files by their place in `files`."""
    legend = {name: MetricInfo(*info) for name, info in legend.items()}
    return [
        replace(Run(**run), files={k: files[i] for k, i in run["files"].items()}, legend=legend)
        for run in described
    ]


def scale_title(dx: float | None, scale: float) -> str:
    return f"dx = {dx:.3g} ({scale:.3g}x)" if dx else f"{scale:.3g}x"


def grouped(members: Iterable[T], key: Callable[[T], Key]) -> dict[Key, list[T]]:
    groups: dict[Key, list[T]] = {}
    for member in members:
        groups.setdefault(key(member), []).append(member)
    return groups


def _listed(settings: dict[str, Any]) -> str:
    return " ".join(
        f"{key}={value:.10g}" if isinstance(value, float) else f"{key}={value}"
        for key, value in settings.items()
    )
