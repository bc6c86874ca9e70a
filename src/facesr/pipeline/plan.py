"""The whole plan of an experiment, which the Snakemake rules look their jobs up in."""

import sys
from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from facesr.datasets.base import MissingSetError
from facesr.errors import InputError, about, unknown
from facesr.evaluation import RECOGNISERS
from facesr.methods import METHODS
from facesr.pipeline.compose import compose, overridden
from facesr.pipeline.conditions import Values
from facesr.pipeline.experiment import Design
from facesr.pipeline.exports import export_jobs, find_outputs
from facesr.pipeline.fingerprint import digest
from facesr.pipeline.jobs import Job, Jobs, ancestors
from facesr.pipeline.roles import RolePlanner
from facesr.pipeline.runs import Outputs, PlannedRun, RunPlanner
from facesr.pipeline.sources import EmptyRoleError, Source
from facesr.reporting.items import SCORES, Item
from facesr.reporting.published import read_published

ROW_KEYS = ("dataset", "conventions", "method", "chosen", "scale", "condition")
SCORING_STEPS = ("score", "recognise", "analyse")
GROUPS = Item(kind="groups", title="Scores by group")


class Plan:
    """Building a plan checks everything that can be checked without running a job."""

    def __init__(self, home: Path, overrides: Mapping[str, Any]) -> None:
        """`home` is the folder of the Snakefile; results go under the current one."""
        self.experiment = compose(home / "config", overrides)
        self.data = self.experiment.data.expanduser().resolve()
        self.results = f"results/{self.experiment.name}"
        self.items = self.experiment.items
        self.jobs = Jobs()
        self.listings: list[str] = []  # The tables about its pictures that the dataset offers.
        self.notices: list[str] = []  # What is left out, to be said when a run starts.
        self._home = home
        self._sources: dict[str, Source] = {}
        self._scored: dict[str, PlannedRun] = {}
        # These two lack what needs a missing set.
        self._reports: dict[str, Job] = {}
        self._runs_of: dict[str, list[PlannedRun]] = {}
        self._missing: dict[str, None] = {}
        self._omitted: dict[str, None] = {}
        self._outputs: Outputs = {}

        self._main = self._add_main_design(overrides)
        for name, item in list(self.items.items()):
            try:
                with about(f"report item {name}"):
                    self._add_item(name, item)
            except EmptyRoleError as error:
                if not item.maker.shows_faces:
                    raise
                del self.items[name]
                self.notices.append(f"Left out: {error}")
        if not self._missing:
            self._add_overviews()

    def report(self, name: str) -> Job:
        """Return the job of a table, a figure or a step that covers the whole experiment."""
        if name not in self._reports:
            if not self._missing:
                raise unknown("report item", name, self.items)
            possible = f"the targets {', '.join(self._reports)}" if self._reports else "nothing"
            raise InputError("\n".join([*self._missing, f"Until then, {possible} can be made."]))
        return self._reports[name]

    @property
    def shareable_items(self) -> list[str]:
        """The items that show no faces, or only faces that may be passed on."""
        return [name for name, item in self.items.items() if self._shareable(item)]

    def _shareable(self, item: Item) -> bool:
        if not item.maker.shows_faces:
            return True
        sources = self._tested_and_training(self.experiment.design(item))
        return all(source.dataset.shareable for source in sources)

    def _source(self, choice: Values) -> Source:
        source = Source(choice, self.data, self.jobs)
        return self._sources.setdefault(digest(source.name, source.dataset.plain()), source)

    def _tested_and_training(self, design: Design) -> tuple[Source, Source]:
        tested = self._source(design.dataset)
        training = self._source(design.training) if design.training else tested
        if training is not tested and training.name == tested.name:
            raise InputError(f"training: two splits of {tested.name} would share people")
        if {tested.name, training.name} == {"fei", "fei_london"}:
            raise InputError("training: fei and fei_london show the same people")
        return tested, training

    def _planner(self, design: Design) -> RunPlanner:
        return RunPlanner(RolePlanner(design, *self._tested_and_training(design), self.jobs))

    def _add_main_design(self, overrides: Mapping[str, Any]) -> list[PlannedRun]:
        """Plan the experiment's own design, and what is exchanged with other programs for it."""
        planner = self._planner(self.experiment.design())
        if self._runs(planner.design, ()) is None:
            return []
        for name in planner.design.methods:
            exact = overridden(overrides, "method", name)
            planner.design.variants(name, planner.roles.training_count, exact)
        self._outputs = find_outputs(planner, self.experiment.outputs)
        self._reports |= export_jobs(planner)
        tested = planner.roles.tested
        if any(picture.group for picture in tested.pictures(planner.roles.split.probes)):
            self.items = {**self.items, "groups": GROUPS} | self.items
        for name, columns in tested.listings().items():
            settings = {"dataset": tested.name, "settings": tested.dataset.plain()}
            self._reports[f"{name}.csv"] = self.jobs.add(
                "list_pictures", name, settings, stamp=columns
            )
            self.listings.append(name)
            if name == "rejected" and (count := len(columns["path"])):
                where = f"{self.results}/dataset/{name}.csv"
                self.notices.append(f"Pictures that are left out: {count}. {where} says why.")
        return self._runs(planner.design, SCORES, self._outputs) or []

    def _runs(
        self, design: Design, needs: Collection[str], outputs: Outputs | None = None
    ) -> list[PlannedRun] | None:
        _check_unselected(design)
        self._omitted |= dict.fromkeys(_lacking(design))
        planner = self._planner(design)
        try:
            runs = planner.runs(needs, outputs or {})
        except MissingSetError:
            sources = planner.roles.training, planner.roles.tested
            self._missing |= dict.fromkeys(m for source in sources for m in source.missing_sets())
            return None
        for run in runs:
            if scores := {k: job for k, job in run.files.items() if job.step in SCORING_STEPS}:
                key = digest([run.label[part] for part in ROW_KEYS])
                known = self._scored.setdefault(key, PlannedRun(run.label, {}))
                if any(known.files.setdefault(k, job) is not job for k, job in scores.items()):
                    raise InputError(
                        f"two items run {run.label['method']} under different conditions, which "
                        "the summary could not tell apart; make them separate experiments"
                    )
        return runs

    def _add_item(self, name: str, item: Item) -> None:
        design, maker = self.experiment.design(item), item.maker
        if item.claims or not maker.needs:
            runs = self._cited_runs(item)
        else:
            joined = maker.compares_methods and maker.takes_outputs
            runs = self._runs(design, maker.needs, self._outputs if joined else None)
        # Without a recogniser there is nothing for some kinds to show, and they are left out.
        if runs is not None and maker.needs and not any(run.files for run in runs):
            del self.items[name]
        elif runs is not None:
            settings: Values = {"item": item.plain()}
            if item.maker.step == "tabulate":
                folders = [self._home / "config/published", Path("config/published")]
                settings["published"] = read_published(folders, item.published)
                settings["omitted"] = " ".join(
                    f"{METHODS[method].title} is left out; to add it, {remedy}."
                    for method, remedy in _lacking(design).items()
                )
            if item.kind == "sweep" and not _sweeps_something(runs):
                raise InputError("a sweep needs a setting with several values")
            self._runs_of[name] = runs
            self._reports[name] = self._reading(runs, item.maker.step, settings, item.maker.module)

    def _cited_runs(self, item: Item) -> list[PlannedRun] | None:
        """Return the runs of the earlier items that claims are drawn from."""
        cited = []
        for name in dict.fromkeys(name for claim in item.claims for name in claim.items):
            if name in self._runs_of:
                runs = self._runs_of[name]
                cited += [PlannedRun(run.label | {"item": name}, run.files) for run in runs]
            elif self._missing:
                return None
            elif name in self.items or name not in self.experiment.report:
                raise unknown("earlier item", name, self._runs_of)
        return cited

    def _add_overviews(self) -> None:
        scored = list(self._scored.values())
        files = [job for run in scored for job in run.files.values()]
        used = ancestors([*files, *map(self.report, self.items)])
        registered = [job for job in used if job.step == "register"]
        faces = {"{dataset}/{role}".format(**job.settings): job for job in registered}
        record = {
            "config": self.experiment.model_dump(mode="json", exclude={"data"}, exclude_unset=True),
            "methods": _distinct_settings(used, "method", ("upscale", "upscale_aligned")),
            "recognisers": _distinct_settings(used, "recogniser", ("enrol",)),
            "labels": list(faces),
        }
        reference = Path("results/reference", self.experiment.name)
        committed = (reference if reference.is_dir() else self._home / reference) / "summary.csv"
        folders = {"results": self.results, "reference": str(reference)}
        page = {
            "name": self.experiment.name,
            "items": {
                name: {"title": item.title, "caption": item.caption or item.maker.caption}
                for name, item in self.items.items()
            },
            "jobs": dict(Counter(job.step for job in used)),
        }
        for job in (
            self._reading(scored, "summarise", {}),
            self._reading(self._main, "plot_sweeps", {}),
            self.jobs.add("record", "record", record, faces=[*faces.values()]),
            self.jobs.add(
                "verify", "verify", {"reference": str(committed), "omitted": [*self._omitted]}
            ),
            self.jobs.add("publish", "report", page),
            self.jobs.add("keep_reference", "reference", folders),
        ):
            self._reports[job.step] = job

    def _reading(self, runs: list[PlannedRun], step: str, settings: Values, *uses: str) -> Job:
        """Return a job that reads runs. Each run names its files by their place in one list."""
        places: dict[Job, int] = {}
        described = []
        for run in runs:
            files = {name: places.setdefault(job, len(places)) for name, job in run.files.items()}
            described.append(run.label | {"files": files})
        return self.jobs.add(step, step, settings | {"runs": described}, uses, files=list(places))


def _lacking(design: Design) -> dict[str, str]:
    """Return the methods that cannot run until an extra is installed, and how to install it."""
    lacking = {name: how for name in design.methods if (how := METHODS.create(name).lacking)}
    if len(lacking) == len(design.methods):
        with about(f"method {design.methods[0]}"):
            METHODS.create(design.methods[0]).check_installed()
    return lacking


def _check_unselected(design: Design) -> None:
    """Refuse mistakes even in the settings of methods and recognisers that are not run."""
    for name in design.method:
        design.variants(name, lambda: sys.maxsize)
    for name, settings in design.recogniser.items():
        RECOGNISERS.create(name, **settings)


def _sweeps_something(runs: list[PlannedRun]) -> bool:
    labels = [run.label for run in runs]
    variants = {(label["method"], digest(label["chosen"], label["condition"])) for label in labels}
    return len(variants) > len({method for method, _ in variants})


def _distinct_settings(jobs: list[Job], kind: str, steps: Collection[str]) -> list[Values]:
    """Return each method or recogniser that runs, with all of its settings."""
    used = [job.settings for job in jobs if job.step in steps]
    described = [{"name": each[kind]} | each["settings"] for each in used]
    return list({digest(each): each for each in described}.values())
