"""The runs of all of an experiment's designs, which share their datasets and one summary."""

import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from facesr.datasets.base import MissingSetError
from facesr.errors import InputError, about
from facesr.evaluation import RECOGNISERS
from facesr.methods import METHODS
from facesr.pipeline.configuration.conditions import Values
from facesr.pipeline.configuration.experiment import Design
from facesr.pipeline.fingerprint import digest
from facesr.pipeline.planning.jobs import Job, Jobs
from facesr.pipeline.planning.roles import RolePlanner
from facesr.pipeline.planning.runs import Outputs, PlannedRun, RunPlanner
from facesr.pipeline.planning.sources import Source

ROW_KEYS = ("dataset", "conventions", "method", "chosen", "scale", "condition")
SCORING_STEPS = ("score", "recognise", "analyse", "calibrate")


class Designs:
    def __init__(self, data: Path, jobs: Jobs) -> None:
        self.scored: dict[str, PlannedRun] = {}  # Each row of the summary, with all its scores.
        self.missing: dict[str, None] = {}  # A message for each licensed set that is not there.
        self.omitted: dict[str, str] = {}  # How to install each method whose extra is lacking.
        self.networks: set[str] = set()  # The methods of which some variant trains a network.
        self._data, self._jobs = data, jobs
        self._sources: dict[str, Source] = {}

    def sources(self, design: Design) -> tuple[Source, Source]:
        """Return the dataset that is tested, and the one that is learnt from."""
        tested = self._source(design.dataset)
        training = self._source(design.training) if design.training else tested
        if training is not tested:
            if training.name == tested.name:
                raise InputError(f"training: two splits of {tested.name} would share people")
            if training.dataset.people_of & tested.dataset.people_of:
                raise InputError(
                    f"training: {training.name} and {tested.name} show the same people"
                )
        return tested, training

    @contextmanager
    def planning(self, design: Design) -> Iterator[RolePlanner]:
        """Yield the design's faces. At a missing set the block ends, and `missing` grows."""
        _check_unselected(design)
        self.omitted |= lacking(design)
        tested, training = self.sources(design)
        try:
            yield RolePlanner(design, tested, training, self._jobs)
        except MissingSetError:
            self.missing |= dict.fromkeys(training.missing_sets() + tested.missing_sets())

    def runs(
        self, design: Design, needs: Collection[str], outputs: Outputs
    ) -> list[PlannedRun] | None:
        """Return the design's runs, unless they need a missing set."""
        runs = None
        with self.planning(design) as roles:
            planner = RunPlanner(roles)
            runs = planner.runs(needs, outputs)
            self.networks |= {each.name for each in planner.variants if each.method.trains_network}
        for run in runs or ():
            if scores := {k: job for k, job in run.files.items() if job.step in SCORING_STEPS}:
                key = digest([run.label[part] for part in ROW_KEYS])
                known = self.scored.setdefault(key, replace(run, files={}))
                same = [known.files.setdefault(k, job) is job for k, job in scores.items()]
                if known.faces is not run.faces or not all(same):
                    raise InputError(
                        f"two items run {run.label['method']} under different conditions, which "
                        "the summary could not tell apart; make them separate experiments"
                    )
        return runs

    def reading(self, runs: list[PlannedRun], step: str, settings: Values, *uses: str) -> Job:
        """Return a job that reads runs. Each run names its files by their place in one list."""
        places: dict[Job, int] = {}
        described = []
        for run in runs:
            files = {name: places.setdefault(job, len(places)) for name, job in run.files.items()}
            described.append(run.label | {"files": files})
        return self._jobs.add(
            step, step, settings | {"runs": described}, {"files": list(places)}, uses
        )

    def _source(self, choice: Values) -> Source:
        source = Source(choice, self._data, self._jobs)
        return self._sources.setdefault(digest(source.name, source.dataset.plain()), source)


def lacking(design: Design) -> dict[str, str]:
    """Return the methods that cannot run until an extra is installed, and how to install it."""
    remedies = {
        name: how for name in design.methods if (how := METHODS.create(name).missing_extra())
    }
    if len(remedies) == len(design.methods):
        with about(f"method {design.methods[0]}"):
            METHODS.create(design.methods[0]).check_installed()
    return remedies


def _check_unselected(design: Design) -> None:
    """Refuse mistakes even in the settings of methods and recognisers that are not run."""
    for name in design.method:
        design.variants(name, lambda _: sys.maxsize)
    for name, settings in design.recogniser.items():
        RECOGNISERS.create(name, **settings)
