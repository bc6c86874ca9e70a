"""From the configuration to the plan: every job, report and refusal of an experiment."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from facesr.errors import about
from facesr.pipeline.configuration.compose import compose
from facesr.pipeline.configuration.conditions import Values
from facesr.pipeline.configuration.overrides import by_key
from facesr.pipeline.exchange import result_files
from facesr.pipeline.plan import Plan
from facesr.pipeline.planning.datasets import EmptyRoleError
from facesr.pipeline.planning.designs import Designs, left_out
from facesr.pipeline.planning.exports import export_jobs, find_outputs
from facesr.pipeline.planning.items import ItemPlanner, NothingToShowError
from facesr.pipeline.planning.jobs import Job, Jobs
from facesr.pipeline.planning.metrics import KnownMetrics
from facesr.pipeline.planning.overviews import overview_jobs
from facesr.pipeline.planning.roles import RolePlanner
from facesr.pipeline.planning.runs import Outputs, PlannedRun, RunPlanner
from facesr.pipeline.steps import analysis_names
from facesr.provenance.files import named_files
from facesr.reporting.items import SCORES, Item
from facesr.storage import data_folder, user_path

GROUPS = Item(kind="groups", title="Scores by group")


class Planner:
    """Works out an experiment's jobs, and checks all that can be checked without running one."""

    def __init__(self, home: Path, overrides: Mapping[str, Any]) -> None:
        """`home` is the folder of facesr's Snakefile; results go under the current one."""
        self._overrides = by_key(overrides)
        self.experiment = compose(home / "config", self._overrides)
        self.items = self.experiment.items
        self.jobs = Jobs()
        self.reports: dict[str, Job] = {}  # It lacks those that need a missing set.
        self._results = Path("results", self.experiment.name)
        self._data = user_path(self.experiment.data or data_folder()).resolve()
        self._designs = Designs(self._data, self.jobs, KnownMetrics(self.experiment.metric))
        self._listings, self._notices = list[str](), list[str]()
        self._outputs: Outputs = {}

        main = self._plan_main_design()
        self._item_planner = ItemPlanner(self.experiment, self._designs, self._outputs, home)
        for name, item in list(self.items.items()):
            self._plan_item(name, item)
        self._runs = {"": list(main)} | self._item_planner.runs
        for step in analysis_names():  # A user's rule may ask for any.
            self._runs[""] += self._designs.optional_runs(
                self.experiment.design(), step, self._outputs
            )
        if main and not self._designs.missing:
            made = {name: (item, self.reports[name]) for name, item in self.items.items()}
            self.reports |= overview_jobs(self.experiment, self._designs, main, made, home)
        self.reports["clean"] = self.jobs.add("clean", "clean", {})
        self._notices += left_out(self._designs.omitted)

    def plan(self) -> Plan:
        return Plan(
            self.experiment.name,
            str(self._data),
            {name: job.spec for name, job in self.jobs.items()},
            reports={name: job.name for name, job in self.reports.items()},
            items={name: item.maker.step for name, item in self.items.items()},
            runs={name: list(map(_for_lookup, runs)) for name, runs in self._runs.items()},
            shareable_items=[name for name, item in self.items.items() if self._shareable(item)],
            listings=self._listings,
            missing=list(self._designs.missing),
            notices=self._notices,
        )

    @cached_property
    def inputs(self) -> set[Path]:
        """The files that the run is given, and the folders whose pictures it is given."""
        paths = self._designs.source_files()
        paths += [
            file for folder in self.experiment.outputs.values() for file in result_files(folder)
        ]
        paths += named_files(
            [job.settings.get("settings") for job in self.jobs.values() if job.spec.plugins]
        )
        return {path.resolve() for path in paths}

    def _plan_main_design(self) -> list[PlannedRun]:
        design = self.experiment.design()
        with self._designs.planning(design) as roles:
            planner = RunPlanner(roles)
            for name in design.methods:  # Refuses a count from the user that is too large.
                typed = [key[-1] for key in self._overrides if key[:-1] == ("method", name)]
                design.variants(name, roles.training_count, typed)
            self._outputs = find_outputs(planner, self.experiment.outputs)
            self._plan_listings(roles)
            self.reports |= export_jobs(planner)
        needs = [*SCORES, *self._designs.metrics.results_with(self.experiment.added_metrics)]
        runs = self._designs.runs(design, needs, self._outputs) or []
        self._designs.summarise(runs)
        return runs

    def _plan_listings(self, roles: RolePlanner) -> None:
        """Add what a custom dataset brings: a table by group, and lists of its pictures."""
        tested = roles.tested
        grouped = any(picture.group for picture in tested.pictures(roles.split.probes))
        if grouped and "groups" not in self.experiment.report:
            self.items["groups"] = GROUPS
        settings = {"dataset": tested.name, "settings": tested.dataset.plain()}
        for name, columns in tested.listings().items():
            file = self._results / f"dataset/{name}.csv"
            if file.resolve() != user_path(settings["settings"]["path"]).resolve():
                self.reports[file.name] = self.jobs.add(
                    "list_pictures", name, settings, stamp=columns
                )
                self._listings.append(file.name)
            if name == "rejected" and (count := len(columns["path"])):
                self._notices.append(f"Pictures that are left out: {count}. {file} says why.")

    def _plan_item(self, name: str, item: Item) -> None:
        try:
            with about(f"report item {name}"):
                if job := self._item_planner.job(name, item):
                    self.reports[name] = job
        except NothingToShowError:
            self._item_planner.left_out.add(name)
            del self.items[name]
        except EmptyRoleError as error:
            if not item.maker.shows_faces:
                raise
            self._item_planner.left_out.add(name)
            del self.items[name]
            self._notices.append(f"Left out: {error}")

    def _shareable(self, item: Item) -> bool:
        datasets = self._designs.datasets(self.experiment.design(item))
        return not item.maker.shows_faces or all(each.dataset.shareable for each in datasets)


def _for_lookup(run: PlannedRun) -> Values:
    label = run.label
    settings = label["values"] | label["chosen"] | {key: label[key] for key in ("method", "scale")}
    # Variants share `models`, so it is `fitted_model` that has a run's settings.
    results = {k: job.name for k, job in (run.stages | run.files).items() if k != "models"}
    return {"settings": settings, "results": results}
