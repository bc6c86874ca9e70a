"""Every score that a report may name: how it is shown, and which result of a run holds it."""

from collections.abc import Iterable
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from facesr.errors import InputError, unknown
from facesr.evaluation import METRICS, RECOGNISERS, STANDARD_METRICS
from facesr.evaluation.metric import MetricInfo
from facesr.evaluation.quality import POOLED_PSNR
from facesr.pipeline.configuration.conditions import Values
from facesr.pipeline.configuration.experiment import Design, Experiment
from facesr.pipeline.steps import analysis_names, module_of
from facesr.reporting.items import Item

STANDARD = "scores"  # The result that holds the standard metrics.


class KnownMetric(NamedTuple):
    """Where a metric's scores are found, and how they are shown."""

    result: str  # STANDARD, or the name of a metric, a recogniser or an analysis.
    info: MetricInfo


def analysis(name: str) -> ModuleType:
    return import_module(module_of(name))


class KnownMetrics(dict[str, KnownMetric]):
    """By name: the catalogue's metrics, each recogniser's rank-1 and AUC, and analyses' scores."""

    def __init__(self, settings: dict[str, Values]) -> None:
        """Any `settings` of a metric become part of its title."""
        for name, metric in METRICS.items():
            given = " ".join(f"{key}={value}" for key, value in settings.get(name, {}).items())
            info = metric.info()._replace(title=metric.info().title + f" ({given})" * bool(given))
            self[name] = KnownMetric(STANDARD if name in STANDARD_METRICS else name, info)
        self["pooled_psnr"] = KnownMetric(STANDARD, POOLED_PSNR)
        for name, recogniser in RECOGNISERS.items():
            short = name.upper() if len(name) < 4 else name.title()
            short = recogniser.title if name in RECOGNISERS.added else short
            for measure, info in recogniser.measures.items():
                info = info._replace(title=f"{short} {info.title}", colour=recogniser.colour)
                self[f"{name}_{measure}"] = KnownMetric(name, info)
        for step in analysis_names():
            scores = getattr(analysis(step), "SCORES", {})
            for name in {step, *scores} & {*self, *RECOGNISERS}:
                raise InputError(f"the step {step} has another use for the name '{name}'")
            self |= {name: KnownMetric(step, info) for name, info in scores.items()}
        titles: dict[str, str] = {}
        for name, known in self.items():
            if (first := titles.setdefault(known.info.title, name)) != name:
                raise InputError(f"{first} and {name} have the same title; change one")

    def results_with(self, names: Iterable[str]) -> list[str]:
        """Return the results that hold these metrics, and refuse a name that is not known."""
        for name in (name for name in names if name not in self):
            raise unknown("metric", name, self)
        return list(dict.fromkeys(self[name].result for name in names))

    def needs_for(self, names: Iterable[str]) -> list[str]:
        """Return what runs must be planned with, to have these metrics."""
        return ["recognition" if each in RECOGNISERS else each for each in self.results_with(names)]

    def legend(self, results: Iterable[str]) -> dict[str, MetricInfo]:
        """Return how to show each metric that these results hold."""
        results = set(results)
        return {name: known.info for name, known in self.items() if known.result in results}

    def shown_in(self, item: Item, design: Design, experiment: Experiment) -> list[str]:
        """Return an item's metrics: those that it names or else its kind's, and any in `add`."""
        maker, ranks = item.maker, [f"{name}_rank1" for name in design.recognisers]
        usual = [
            each for name in maker.metrics or () for each in (ranks if name == "rank1" else [name])
        ]
        names = item.metrics or usual
        for result in self.results_with(names):
            if result in RECOGNISERS and "recognition" not in maker.needs:
                raise InputError(f"the kind {item.kind} shows no recogniser's scores")
        if names and "quality" in maker.needs:
            names = [*names, *experiment.added_metrics]
        if names and "recognition" in maker.needs:
            names = [*names, *(f"{name}_rank1" for name in experiment.added_recognisers)]
        return list(dict.fromkeys(names))
