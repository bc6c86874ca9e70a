"""The validated configuration. config/config.yaml explains each key."""

import re
from collections.abc import Callable, Collection
from itertools import islice
from pathlib import Path
from pkgutil import iter_modules
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    field_validator,
    model_validator,
)

from facesr.datasets.views import Frame
from facesr.errors import InputError
from facesr.evaluation import METRICS, RECOGNISERS
from facesr.imaging.degradation import Scale
from facesr.methods import METHODS
from facesr.pipeline.configuration.conditions import (
    MAX_SWEEP,
    Condition,
    Values,
    conditions,
)
from facesr.pipeline.configuration.variants import Variant, variants
from facesr.pipeline.steps import analysis_names
from facesr.reporting.items import ORIGINAL, Item
from facesr.settings import OneOrMore, Settings, Several

Named = Annotated[Values, BeforeValidator(lambda v: {"name": v} if isinstance(v, str) else v)]


def _spelt(pattern: str, in_words: str) -> AfterValidator:
    def check(name: str) -> str:
        if not re.fullmatch(pattern, name):
            raise InputError(f"{name!r} should be made of {in_words}")
        return name

    return AfterValidator(check)


# These become parts of paths and names of Snakemake rules.
FolderName = Annotated[
    str, _spelt(r"\w[\w.-]*", "letters, digits and _, or . and - after the first")
]
ItemName = Annotated[
    str, _spelt(r"[a-z][a-z0-9_]*", "small letters, or digits and _ after the first")
]


class Split(NamedTuple):
    """The roles that are scored, and the frame that they are seen in."""

    probes: str
    gallery: str = ""
    side: int | None = None  # Of a square around each face in its own pose, if not registered.
    small_already: bool = False

    def large_side(self, scale: float) -> int | None:
        return int(self.side * scale) if self.side and self.small_already else self.side


SPLITS = {
    "test": Split("probe", "gallery"),
    "validation": Split("validation_probe", "validation_gallery"),
    "wild": Split("wild_probe", side=80),
    "small": Split("small_probe", side=32, small_already=True),
}


class Design(Settings):
    """What is run: every method, at every scale, on one dataset.

    An experiment has a main design, and each of its tables and figures may change any part of it.
    """

    dataset: Named
    training: Named | None
    split: Literal["test", "validation", "wild", "small"]
    dictionary: OneOrMore[Literal["aligned", "unaligned"]]
    frame: Frame
    landmarks: Literal["original", "small"]
    mirror: bool
    scales: OneOrMore[Scale]
    degradation: Values
    training_degradation: Values
    conditions: OneOrMore[Values]
    conventions: str
    methods: OneOrMore[str]
    method: dict[str, Values]
    recognisers: Several[str]
    recogniser: dict[str, Values]
    metric: dict[str, Values]

    @field_validator("dictionary", "scales", "methods", "recognisers")
    @classmethod
    def _without_repeats(cls, values: list[Any]) -> list[Any]:
        return list(dict.fromkeys(values))

    @model_validator(mode="after")
    def _check_scales(self) -> Self:
        if len({f"{scale:.3g}" for scale in self.scales}) < len(self.scales):
            raise InputError("scales: two agree to three figures, so tables would merge them")
        return self

    @model_validator(mode="after")
    def _check_frame(self) -> Self:
        if self.frame == "shape_free" and SPLITS[self.split].side:
            raise InputError(f"split={self.split} keeps each face's pose, so it has no frame")
        if self.landmarks == "small" and self.frame != "shape_free":
            raise InputError("landmarks=small needs frame=shape_free")
        return self

    def changed(self, changes: Values) -> "Design":
        """Return it with changes: merged for methods and the degradation, else replaced."""
        new = Design(**{key: getattr(self, key) for key in Design.model_fields} | changes)
        method = {name: self.method.get(name, {}) | values for name, values in new.method.items()}
        # Naming the design's own dataset means it as it is set up there.
        plain = {"name": self.dataset.get("name")}
        same = {key: self.dataset for key in ("dataset", "training") if getattr(new, key) == plain}
        degradation = self.degradation | new.degradation
        return new.but(method=self.method | method, degradation=degradation, **same)

    def columns(self) -> list[Condition]:
        """Return each scale under each of the conditions, with their lists multiplied out."""
        changed = [self.degradation | change for change in self.conditions]
        found = conditions(self.scales, changed, self.training_degradation)
        distinct = dict.fromkeys(islice(found, MAX_SWEEP + 1))
        if next(found, None) or len(distinct) > MAX_SWEEP:
            raise InputError(f"a sweep of scales and conditions is over the limit, {MAX_SWEEP}")
        return sorted(distinct, key=lambda condition: self.scales.index(condition.probes.scale))

    def variants(
        self, name: str, training_faces: Callable[[bool], int], exact: Collection[str] = ()
    ) -> list[Variant]:
        return variants(name, self.method.get(name, {}), training_faces, exact)


class Experiment(Design):
    """A whole configuration: the main design, where its results go, and the report to make."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    name: FolderName
    data: Path | None
    add: Several[str]
    outputs: dict[str, Path]
    report: dict[ItemName, Item | None]

    @field_validator("name")
    @classmethod
    def _not_reserved(cls, name: str) -> str:
        if name.lower() in ("cache", "reference"):
            raise InputError(f"results/{name} has another use; choose another name")
        return name

    @field_validator("outputs", mode="before")
    @classmethod
    def _not_methods(cls, outputs: Values) -> Values:
        if not isinstance(outputs, dict) or "" in outputs.values():
            raise InputError("each should have a name and a folder, as in outputs.mine=out")
        if taken := outputs.keys() & {ORIGINAL, *METHODS}:
            raise InputError(f"'{taken.pop()}' is a method's name; call the row something else")
        return outputs

    @field_validator("report")
    @classmethod
    def _not_rules(cls, report: Values) -> Values:
        steps = {step.name for step in iter_modules([str(Path(__file__).parents[1] / "steps")])}
        rules = {"all", "cached_step", "report_step", "export_results", *steps, *analysis_names()}
        if taken := report.keys() & rules:
            raise InputError(f"'{taken.pop()}' is the name of a rule; call the item something else")
        return report

    @property
    def items(self) -> dict[str, Item]:
        return {name: item for name, item in self.report.items() if item}

    @property
    def added_metrics(self) -> list[str]:
        return [name for name in self.add if name in METRICS and name not in METHODS]

    @property
    def added_recognisers(self) -> list[str]:
        return [name for name in self.add if name in RECOGNISERS and name not in METHODS]

    def design(self, item: Item | None = None) -> Design:
        """Return the design of an item, or the main one, with what `add` brings."""
        main = Design(**{key: getattr(self, key) for key in Design.model_fields})
        design = main.changed(item.design if item else {})
        compares_methods = not item or item.maker.compares_methods
        methods = [name for name in self.add if name in METHODS and compares_methods]
        # An item that switches recognition off may have no gallery.
        switched_off = item and "recognisers" in item.design and not design.recognisers
        recognisers = [] if switched_off else self.added_recognisers
        return design.but(
            methods=[*design.methods, *methods], recognisers=[*design.recognisers, *recognisers]
        )
