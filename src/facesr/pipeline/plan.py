"""All that the Snakemake rules know of an experiment, as plain data.

A job on a cluster reads its run's plan from a file. So it starts quickly, and is not misled by
what has changed since. For the same reason, nothing that is slow to import is used here.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from facesr.errors import InputError, unknown


@dataclass(frozen=True)
class Order:
    """One job, as a rule sees it."""

    step: str
    inputs: dict[str, str | list[str]]  # The names of the jobs whose results it reads.
    task: dict[str, Any]  # For `run_job`.
    minutes: int
    megabytes: int
    priority: int


@dataclass(frozen=True)
class Plan:
    results: str  # The experiment's folder.
    environment: dict[str, str]  # For every job.
    orders: dict[str, Order]
    reports: dict[str, str]  # The job of each table, figure and step that covers the experiment.
    items: dict[str, str]  # The step that makes each table and figure.
    shareable_items: list[str]  # Those that show no faces, or only faces that may be passed on.
    listings: list[str]  # The tables about its pictures that the dataset offers.
    missing: list[str]  # A message for each licensed set that is not there, and stops some reports.
    notices: list[str]  # What is left out, to be said when a run starts.

    def report(self, name: str) -> str:
        """Return the name of its job."""
        if name in self.reports:
            return self.reports[name]
        if not self.missing:
            raise unknown("report item", name, self.items)
        possible = f"the targets {', '.join(self.reports)}" if self.reports else "nothing"
        raise InputError("\n".join([*self.missing, f"Until then, {possible} can be made."]))

    def as_json(self) -> str:
        return json.dumps(self, default=vars)

    @classmethod
    def read(cls, path: Path) -> Self:
        fields = json.loads(path.read_bytes())
        orders = {name: Order(**order) for name, order in fields.pop("orders").items()}
        return cls(orders=orders, **fields)
