"""From the configuration to the plan: every job, report and refusal of an experiment."""

import json
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from facesr.errors import InputError, about, unknown
from facesr.evaluation import RECOGNISERS
from facesr.methods import METHODS
from facesr.pipeline.configuration.compose import compose, overridden
from facesr.pipeline.configuration.conditions import Values
from facesr.pipeline.fingerprint import digest
from facesr.pipeline.plan import Plan
from facesr.pipeline.planning.designs import Designs, lacking
from facesr.pipeline.planning.exports import export_jobs, find_outputs
from facesr.pipeline.planning.jobs import Job, Jobs, ancestors
from facesr.pipeline.planning.orders import orders
from facesr.pipeline.planning.provenance import page_job, record_job
from facesr.pipeline.planning.roles import RolePlanner
from facesr.pipeline.planning.runs import Outputs, PlannedRun, RunPlanner
from facesr.pipeline.planning.sources import EmptyRoleError
from facesr.pipeline.runner import METHODS_VARIABLE
from facesr.plugins import INCLUDED
from facesr.reporting.items import SCORES, Item
from facesr.reporting.published import read_published
from facesr.storage import DATA_VARIABLE, data_folder, user_path

GROUPS = Item(kind="groups", title="Scores by group")


class Planner:
    """Checks everything that can be checked without running a job."""

    def __init__(self, home: Path, overrides: Mapping[str, Any]) -> None:
        """`home` is the folder of the Snakefile; results go under the current one."""
        self.experiment = compose(home / "config", overrides)
        self.results = f"results/{self.experiment.name}"
        self.items = self.experiment.items
        self._own_code = {source: (str(root), top) for source, (root, top) in INCLUDED.items()}
        self.jobs = Jobs(tuple(self._own_code.values()))
        self._home, self._data = home, user_path(self.experiment.data or data_folder()).resolve()
        self._designs = Designs(self._data, self.jobs)
        folders = [home / "config/published", Path("config/published")]
        self._published = cache(partial(read_published, folders))
        self._listings: list[str] = []
        self._notices: list[str] = []
        self._outputs: Outputs = {}
        # These two lack what needs a missing set.
        self.reports: dict[str, Job] = {}
        self._runs_of: dict[str, list[PlannedRun]] = {}

        design = self.experiment.design()
        with self._designs.planning(design) as roles:
            planner = RunPlanner(roles)
            for name in design.methods:  # Refuses a count from the user that is too large.
                exact = overridden(overrides, "method", name)
                design.variants(name, roles.training_count, exact)
            self._outputs = find_outputs(planner, self.experiment.outputs)
            self._add_datasets_own(roles)
            self.reports |= export_jobs(planner)
        runs = self._designs.runs(design, SCORES, self._outputs)
        for name, item in list(self.items.items()):
            try:
                with about(f"report item {name}"):
                    self._add_item(name, item)
            except EmptyRoleError as error:
                if not item.maker.shows_faces:
                    raise
                del self.items[name]
                self._notices.append(f"Left out: {error}")
        if runs and not self._designs.missing:
            self._add_overviews(runs)
        self._notices += _left_out(self._designs.omitted)

    def plan(self) -> Plan:
        return Plan(
            self.results,
            {DATA_VARIABLE: str(self._data), METHODS_VARIABLE: json.dumps(self._own_code)},
            orders(self.jobs),
            reports={name: job.name for name, job in self.reports.items()},
            items={name: item.maker.step for name, item in self.items.items()},
            shareable_items=[name for name, item in self.items.items() if self._shareable(item)],
            listings=self._listings,
            missing=list(self._designs.missing),
            notices=self._notices,
        )

    def _shareable(self, item: Item) -> bool:
        sources = self._designs.sources(self.experiment.design(item))
        return not item.maker.shows_faces or all(source.dataset.shareable for source in sources)

    def _add_datasets_own(self, roles: RolePlanner) -> None:
        """Add what the user's own dataset brings: a table by group, and lists of its pictures."""
        tested = roles.tested
        grouped = any(picture.group for picture in tested.pictures(roles.split.probes))
        if grouped and "groups" not in self.experiment.report:
            self.items["groups"] = GROUPS
        for name, columns in tested.listings().items():
            settings = {"dataset": tested.name, "settings": tested.dataset.plain()}
            job = self.jobs.add("list_pictures", name, settings, stamp=columns)
            self.reports[f"{name}.csv"] = job
            self._listings.append(f"{name}.csv")
            if name == "rejected" and (count := len(columns["path"])):
                where = f"{self.results}/dataset/{name}.csv"
                self._notices.append(f"Pictures that are left out: {count}. {where} says why.")

    def _add_item(self, name: str, item: Item) -> None:
        design, maker = self.experiment.design(item), item.maker
        if maker.needs:
            outputs = self._outputs if maker.compares_methods and maker.takes_outputs else {}
            runs = self._designs.runs(design, maker.needs, outputs)
        else:
            runs = self._cited_runs(item)
        if runs is not None and maker.needs and _shows_nothing(item, runs):
            del self.items[name]
        elif runs is not None:
            settings: Values = {"item": item.plain()}
            if maker.step == "tabulate":
                settings["published"] = list(map(self._published, item.published))
                settings["omitted"] = " ".join(_left_out(lacking(design)))
            if item.kind == "sweep" and not _sweeps_something(runs):
                raise InputError("a sweep needs a setting with several values")
            only_texture = item.kind == "spectra" or item.metrics == ["texture_consistency"]
            if only_texture and design.frame == "shape_free":
                raise InputError("texture is not scored in the shape-free frame")
            self._runs_of[name] = runs
            self.reports[name] = self._designs.reading(runs, maker.step, settings, maker.module)

    def _cited_runs(self, item: Item) -> list[PlannedRun] | None:
        """Return the runs of the earlier items that claims are drawn from."""
        cited = []
        for name in dict.fromkeys(name for claim in item.claims for name in claim.items):
            if name in self._runs_of:
                runs = self._runs_of[name]
                cited += [replace(run, label=run.label | {"item": name}) for run in runs]
            elif self._designs.missing:
                return None
            elif name in self.items or name not in self.experiment.report:
                raise unknown("earlier item", name, self._runs_of)
        for claim in item.claims:
            claim.check_settings([run.label for run in cited if run.label["item"] in claim.items])
        return cited

    def _add_overviews(self, main: list[PlannedRun]) -> None:
        summary = self._designs.reading([*self._designs.scored.values()], "summarise", {})
        used = ancestors([summary, *(self.reports[name] for name in self.items)])
        reference = Path("results/reference", self.experiment.name)
        committed = (reference if reference.is_dir() else self._home / reference) / "summary.csv"
        expected = {
            "reference": str(committed),
            "omitted": list(self._designs.omitted),
            "networks": sorted(self._designs.networks),
        }
        folders = {"results": self.results, "reference": str(reference)}
        for job in (
            summary,
            self._designs.reading(main, "plot_sweeps", {}),
            record_job(self.jobs, self.experiment, used),
            page_job(self.jobs, self.experiment.name, self.items, used),
            self.jobs.add("verify", "verify", expected),
            self.jobs.add("keep_reference", "reference", folders),
        ):
            self.reports[job.step] = job


def _left_out(remedies: dict[str, str]) -> list[str]:
    return [
        f"{METHODS[name].title} is left out; to add it, {how}." for name, how in remedies.items()
    ]


def _shows_nothing(item: Item, runs: list[PlannedRun]) -> bool:
    """Whether the item is about recognisers, none of which is run. It is then left out."""
    files = {name for run in runs[: 1 if item.kind == "roc" else None] for name in run.files}
    wanted = {metric.partition("_")[0] for metric in item.metrics}
    return not files or bool(wanted and wanted <= RECOGNISERS.keys() - files)


def _sweeps_something(runs: list[PlannedRun]) -> bool:
    labels = [run.label for run in runs]
    variants = {(label["method"], digest(label["chosen"], label["condition"])) for label in labels}
    return len(variants) > len({method for method, _ in variants})
