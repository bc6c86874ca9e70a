"""The runs of all of an experiment's designs, which share their datasets and one summary."""

import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from facesr.datasets.base import MissingSetError
from facesr.datasets.leaks import refuse_shared_pictures
from facesr.errors import InputError, about
from facesr.evaluation import METRICS, RECOGNISERS
from facesr.methods import METHODS
from facesr.pipeline.configuration.conditions import Values
from facesr.pipeline.configuration.experiment import Design
from facesr.pipeline.planning.datasets import DatasetPlanner
from facesr.pipeline.planning.jobs import Job, Jobs
from facesr.pipeline.planning.metrics import KnownMetrics
from facesr.pipeline.planning.roles import RolePlanner
from facesr.pipeline.planning.runs import Outputs, PlannedRun, RunPlanner
from facesr.provenance.digests import digest

ROW_KEYS = ("dataset", "conventions", "method", "chosen", "scale", "condition")


class Designs:
    """Plans the runs of any design, and gathers what the whole experiment must know of them."""

    def __init__(self, data: Path, jobs: Jobs, metrics: KnownMetrics) -> None:
        self.jobs, self.metrics = jobs, metrics
        self.scored: dict[str, PlannedRun] = {}  # Each row of the summary, with all its scores.
        self.missing: dict[str, None] = {}  # A message for each licensed set that is not there.
        self.omitted: dict[str, str] = {}  # How to install each method whose extra is missing.
        self.networks: set[str] = set()  # The methods of which some variant trains a network.
        self._data, self._datasets = data, dict[str, DatasetPlanner]()
        self._checked_apart = cache(self._check_apart)

    def datasets(self, design: Design) -> tuple[DatasetPlanner, DatasetPlanner]:
        """Return the dataset that is tested, and the one that is learnt from."""
        tested = self._dataset(design.dataset)
        if not design.training or (training := self._dataset(design.training)) is tested:
            return tested, tested
        self._checked_apart(tested, training)
        return tested, training.first_fold

    def source_files(self) -> list[Path]:
        """Return the manifests, and the folders of pictures, of all the custom datasets."""
        custom = (each.dataset for each in self._datasets.values() if not each.dataset.built_in)
        return [file for dataset in custom for file in dataset.source_files(self._data)]

    @contextmanager
    def planning(self, design: Design) -> Iterator[RolePlanner]:
        """Yield the design's faces. At a missing set the block ends, and `missing` grows."""
        _check_unselected(design)
        self.omitted |= missing_extras(design)
        tested, training = self.datasets(design)
        for dataset in (tested, training):  # First, so that no method is blamed for a fault in one.
            with suppress(MissingSetError):
                dataset.pictures("train")
        try:
            yield RolePlanner(design, tested, training, self.jobs)
        except MissingSetError:
            self.missing |= dict.fromkeys(training.missing_sets() + tested.missing_sets())

    def runs(
        self, design: Design, needs: Collection[str], outputs: Outputs
    ) -> list[PlannedRun] | None:
        """Return the design's runs with the results in `needs`, unless that takes a missing set."""
        runs = None
        with self.planning(design) as roles:
            planner = RunPlanner(roles)
            runs = planner.runs(needs, outputs)
            self.networks |= {each.name for each in planner.variants if each.method.trains_network}
        return runs

    def optional_runs(self, design: Design, step: str, outputs: Outputs) -> list[PlannedRun]:
        """Return the design's runs with an analysis that no item needs, if it suits them."""
        with suppress(InputError):
            roles = RolePlanner(design, *self.datasets(design), self.jobs)
            return RunPlanner(roles).runs([step], outputs)
        return []

    def summarise(self, runs: list[PlannedRun]) -> None:
        """Give these runs' scores their place in the summary."""
        holding = {known.result for known in self.metrics.values()}
        for run in runs:
            scores = {k: j for k, j in run.files.items() if k in holding and j.step != "trace_roc"}
            if scores:
                key = digest([run.label[part] for part in ROW_KEYS])
                known = self.scored.setdefault(key, replace(run, files={}))
                same = [known.files.setdefault(k, job) is job for k, job in scores.items()]
                if known.stages["faces"] is not run.stages["faces"] or not all(same):
                    raise InputError(
                        f"two items run {run.label['method']} under different conditions, which "
                        "the summary could not tell apart; make them separate experiments"
                    )

    def reading(
        self, runs: list[PlannedRun], step: str, name: str, settings: Values, *uses: str
    ) -> Job:
        """Return the job of a report. Each run names its files by their place in one list."""
        places: dict[Job, int] = {}
        described = []
        for run in runs:
            files = {name: places.setdefault(job, len(places)) for name, job in run.files.items()}
            described.append(run.label | {"files": files})
        legend = self.metrics.legend(name for run in runs for name in run.files)
        settings = settings | {"runs": described, "legend": legend}
        return self.jobs.add(step, name, settings, {"files": list(places)}, uses)

    def _dataset(self, choice: Values) -> DatasetPlanner:
        planner = DatasetPlanner(choice, self._data, self.jobs)
        return self._datasets.setdefault(digest(planner.name, planner.dataset.plain()), planner)

    def _check_apart(self, tested: DatasetPlanner, training: DatasetPlanner) -> None:
        first, second = tested.dataset, training.dataset
        with about("training"):
            if first.built_in and training.name == tested.name:
                raise InputError(f"two splits of {tested.name} would share people")
            if first.people_of & second.people_of:
                raise InputError(f"{training.name} and {tested.name} show the same people")
        if not (first.built_in and second.built_in):
            for dataset in (first, second):  # Only their pixels can tell.
                dataset.obtain(self._data)
            refuse_shared_pictures(first, second, self._data)


def missing_extras(design: Design) -> dict[str, str]:
    """Return the methods that cannot run until an extra is installed, and how to install it."""
    remedies = {n: how for n in design.methods if (how := METHODS.named(n).missing_extra())}
    if len(remedies) == len(design.methods):
        with about(f"method {design.methods[0]}"):
            METHODS[design.methods[0]].check_installed()
    return remedies


def left_out(remedies: dict[str, str]) -> list[str]:
    return [
        f"{METHODS[name].title} is left out; to add it, {how}." for name, how in remedies.items()
    ]


def _check_unselected(design: Design) -> None:
    """Refuse mistakes even in the settings of methods, recognisers and metrics that are not run."""
    for name in design.method:
        design.variants(name, lambda _: sys.maxsize)
    for catalogue, settings in ((RECOGNISERS, design.recogniser), (METRICS, design.metric)):
        for name, its in settings.items():
            catalogue.create(name, **its)
