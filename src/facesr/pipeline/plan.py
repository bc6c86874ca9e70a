"""All that the Snakemake rules know of an experiment, as plain data.

Each job reads its run's plan from a file. So it starts quickly, and is not misled by what has
changed since. For the same reason, nothing that is slow to import is used here.
"""

import json
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, Self

from facesr.errors import InputError, unknown

CACHE = "results/cache"
SAVED_PLAN = Path(".snakemake/facesr.plan.json")
NEEDS = ".facesr.json"  # In an experiment's folder: the cached jobs behind its results.


@dataclass(frozen=True)
class JobSpec:
    """One job: the step that it runs, on the results of which other jobs, and with what settings.

    A job's name is `slot/version`, and its rule has the name of its step.
    """

    step: str
    inputs: dict[str, str | list[str]]  # The names of those jobs, by the step's parameter.
    settings: dict[str, Any]  # The step's other parameters.
    modules: list[str]  # The step's own, and those of facesr that it loads by name.
    source: str  # The digest of their code, as it was when the run was planned.
    plugins: list[str]  # The user's files and modules that it needs.
    imports: str  # The state of what those were last seen to import; see `imports`.


@dataclass(frozen=True)
class Plan:
    """Every job of an experiment, and the names by which rules and users ask for them."""

    name: str
    data: str  # The folder of the datasets.
    jobs: dict[str, JobSpec]
    reports: dict[str, str]  # The job of each table, figure and step that covers the experiment.
    items: dict[str, str]  # The step that makes each table and figure.
    runs: dict[str, list[dict[str, Any]]]  # Each run's `settings` and `results`, by item.
    shareable_items: list[str]  # Those that show no faces, or only faces that may be passed on.
    listings: list[str]  # The tables about its pictures that the dataset offers.
    missing: list[str]  # A message for each licensed set that is not there, and stops some reports.
    notices: list[str]  # What is left out, to be said when a run starts.

    @property
    def results(self) -> str:
        """The experiment's folder."""
        return f"results/{self.name}"

    def report(self, name: str) -> str:
        """Return the name of a report's job."""
        if name in self.reports:
            return self.reports[name]
        if not self.missing:
            raise unknown("report item", name, self.items)
        targets = ", ".join(report for report in self.reports if report != "clean")
        possible = f"the targets {targets}" if targets else "nothing"
        raise InputError("\n".join([*self.missing, f"Until then, {possible} can be made."]))

    def cached_folders(self) -> dict[str, Path]:
        """Return the folder of each job that is not a report."""
        reports = set(self.reports.values())
        return {n: Path(CACHE, job.step, n) for n, job in self.jobs.items() if n not in reports}

    def find(self, result: str, item: str = "", **settings: Any) -> str:
        """Return the job that makes this `result` for the one run that has these settings.

        The run is one of the main design's or, if an `item` is named, of that table or figure.
        """
        if item not in self.runs:
            raise unknown("item", item, filter(None, self.runs))
        runs = self.runs[item]
        for key, wanted in settings.items():
            if not (values := [run["settings"][key] for run in runs if key in run["settings"]]):
                raise unknown("setting", key, {k: 0 for run in runs for k in run["settings"]})
            if not (runs := [run for run in runs if _same(run["settings"].get(key, ...), wanted)]):
                planned = ", ".join(dict.fromkeys(map(str, values)))
                raise InputError(f"no run has {key}={wanted}; this configuration has {planned}")
        if not (jobs := {run["results"][result] for run in runs if result in run["results"]}):
            raise unknown("result", result, {k: 0 for run in runs for k in run["results"]})
        if len(jobs) > 1:
            first, *others = (run["settings"] for run in runs if result in run["results"])
            differing = [k for k in first if any(other.get(k) != first[k] for other in others)]
            raise InputError(
                f"{len(jobs)} runs have {settings}; tell them apart by {' or '.join(differing[:5])}"
            )
        return jobs.pop()

    def as_json(self) -> str:
        return json.dumps(self, default=vars)

    @classmethod
    def read(cls, path: Path = SAVED_PLAN) -> Self:
        fields = json.loads(path.read_bytes())
        jobs = {name: JobSpec(**job) for name, job in fields.pop("jobs").items()}
        return cls(jobs=jobs, **fields)


def _same(value: Any, wanted: Any) -> bool:
    """A wildcard's value is text, and a scale may be a fraction."""
    with suppress(TypeError, ValueError, ZeroDivisionError):
        return float(Fraction(value)) == float(Fraction(wanted))
    return str(value).lower() == str(wanted).lower()
