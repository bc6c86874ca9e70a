"""Planning one table or figure: the runs that it shows, and the job that makes it."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from facesr.errors import InputError, about, unknown
from facesr.evaluation import METRICS, RECOGNISERS
from facesr.methods import METHODS
from facesr.pipeline.configuration.conditions import Values
from facesr.pipeline.configuration.experiment import Design, Experiment
from facesr.pipeline.configuration.files import files_in, read_yaml_text
from facesr.pipeline.planning.designs import Designs, left_out, missing_extras
from facesr.pipeline.planning.jobs import Job
from facesr.pipeline.planning.runs import Outputs, PlannedRun
from facesr.provenance.digests import digest
from facesr.reporting.claim import Claim, Selector, selects
from facesr.reporting.items import ORIGINAL, Item
from facesr.reporting.published import published_figures


class NothingToShowError(Exception):
    """An item is about recognisers, none of which is run."""


class ItemPlanner:
    """Plans an experiment's items in order, since claims cite earlier ones."""

    def __init__(
        self, experiment: Experiment, designs: Designs, outputs: Outputs, home: Path
    ) -> None:
        self.runs: dict[str, list[PlannedRun]] = {}  # Of each item that has been planned.
        self.left_out = {name for name, item in experiment.report.items() if not item}
        self._experiment, self._designs, self._outputs = experiment, designs, outputs
        self._items: dict[str, Item] = {}
        self._published = files_in(home / "config/published") | files_in(Path("config/published"))
        self._figures_in = cache(self._read_published)

    def job(self, name: str, item: Item) -> Job | None:
        """Return the job that makes the item, unless that needs a missing set."""
        design, maker = self._experiment.design(item), item.maker
        item = item.but(metrics=self._designs.metrics.shown_in(item, design, self._experiment))
        if item.claims:
            claims = [
                each.but(as_published=claim.as_published or item.as_published)
                for claim in item.claims
                for each in claim.for_each_variant(self._labels(claim))
            ]
            runs = self._cited_runs((item := item.but(claims=claims)).claims)
        else:
            runs = self._runs(item, design, item.metrics) if maker.needs else []
        if runs is None:
            return None
        if maker.needs:
            self._check(item, design, runs)
        settings: Values = {"item": item.plain()}
        if maker.step == "tabulate":
            settings["published"] = list(map(self._figures_in, item.published))
            settings["omitted"] = " ".join(left_out(missing_extras(design)))
        self.runs[name], self._items[name] = runs, item
        return self._designs.reading(runs, maker.step, name, settings, maker.module)

    def _runs(self, item: Item, design: Design, metrics: list[str]) -> list[PlannedRun] | None:
        maker = item.maker
        outputs = self._outputs if maker.compares_methods and maker.takes_outputs else {}
        runs = self._designs.runs(design, self._needs(item, metrics), outputs)
        self._designs.summarise(runs or [])
        return runs

    def _needs(self, item: Item, metrics: list[str]) -> list[str]:
        added = self._experiment.added_metrics * ("quality" in item.maker.needs)
        return [*item.maker.needs, *self._designs.metrics.needs_for([*metrics, *added])]

    def _check(self, item: Item, design: Design, runs: list[PlannedRun]) -> None:
        made = {name for run in runs[: 1 if item.kind == "roc" else None] for name in run.files}
        wanted = set(self._designs.metrics.results_with(item.metrics))
        if not made or (wanted and wanted <= RECOGNISERS.keys() - made):
            raise NothingToShowError
        variants = {
            digest([run.label[key] for key in ("method", "chosen", "condition")]) for run in runs
        }
        if item.kind == "sweep" and len(variants) == len({run.label["method"] for run in runs}):
            raise InputError("a sweep needs a setting with several values")
        metrics = ["texture_consistency"] if item.kind == "spectra" else item.metrics
        whole = [name in METRICS and METRICS[name].needs_whole_frame for name in metrics]
        if whole and all(whole) and design.frame == "shape_free":
            raise InputError(f"{metrics[0]} is not scored in the shape-free frame")

    def _labels(self, claim: Claim) -> list[Values]:
        return [run.label for name in claim.items for run in self.runs.get(name, [])]

    def _cited_runs(self, claims: list[Claim]) -> list[PlannedRun] | None:
        """Return the runs of the earlier items that claims cite, also as the paper ran them."""
        cited = []
        for name in dict.fromkeys(name for claim in claims for name in claim.items):
            if name not in self._items:
                if self._designs.missing:
                    return None
                if name in self.left_out:
                    continue
                raise unknown("earlier item", name, self._items)
            item = self._items[name]
            design = self._experiment.design(item)
            metrics = [m for claim in claims if name in claim.items for m in claim.metrics]
            runs = self._runs(item, design, [*item.metrics, *metrics]) or []
            cited += [_tagged(run, item=name) for run in runs]
            for number, claim in enumerate(claims):
                # A method that the user has left out is not run for a claim either.
                both_run = all(any(_selects(side, run) for run in runs) for side in claim.sides)
                if name in claim.items and claim.as_published and both_run:
                    as_run = self._as_published(claim, design)
                    cited += [_tagged(run, item=name, claim=number) for run in as_run]
        for claim in claims:
            with about(f"claim '{claim.text}'"):
                _check_sides(
                    claim, [run.label for run in cited if run.label["item"] in claim.items]
                )
        return cited

    def _as_published(self, claim: Claim, design: Design) -> list[PlannedRun]:
        """Return just the runs that the claim compares, with just the scores that it needs."""
        how = claim.as_published
        assert how
        sides = [how.rival or claim.sides[1], *([] if how.only_rival else claim.sides[:1])]
        metrics = [*claim.metrics, sides[0].get("metric", claim.metric)]
        results, needs = (
            self._designs.metrics.results_with(metrics),
            self._designs.metrics.needs_for(metrics),
        )
        design = design.changed(how.design)
        design = design.but(recognisers=[name for name in design.recognisers if name in results])
        if all("method" in side for side in sides):  # The others may not suit these changes.
            named = [name for name in design.methods if any(s["method"] == name for s in sides)]
            if all(METHODS[name].missing_extra() for name in named):
                return []
            design = design.but(methods=named)
        runs = [
            run
            for run in self._designs.runs(design, needs, {}) or []
            if claim.covers(run.label["scale"]) or run.label["method"] == ORIGINAL
            if any(_selects(side, run) for side in sides)
        ]
        self._designs.summarise(runs)
        return runs

    def _read_published(self, name: str) -> Values:
        if name not in self._published:
            raise unknown("published table", name, self._published)
        text = read_yaml_text(self._published[name])
        with about(self._published[name]):
            return published_figures(text)


def _tagged(run: PlannedRun, **tags: Any) -> PlannedRun:
    return replace(run, label=run.label | tags)


def _selects(side: Selector, run: PlannedRun) -> bool:
    return selects(side, run.label["method"], _settings(run.label))


def _settings(label: Values) -> Values:
    return label["values"] | label["chosen"]


def _check_sides(claim: Claim, labels: list[Values]) -> None:
    """Refuse a misspelt method or setting, as it would pass for one that was not run."""
    rival = claim.as_published.rival if claim.as_published else None
    for side in filter(None, [*claim.sides, rival]):
        methods = [ORIGINAL, *METHODS, *(label["method"] for label in labels)]
        if side.get("method", ORIGINAL) not in methods:
            raise unknown("method", side["method"], dict.fromkeys(methods))
        its = [label for label in labels if side.get("method") in (None, label["method"])]
        known = {key: None for label in its for key in _settings(label)}
        for key in side.keys() - {"method", "metric", *known} if its else ():
            raise unknown("setting", key, known)
