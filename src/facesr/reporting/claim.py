"""A claim as an experiment's file states it: which two runs are compared, and by what."""

from itertools import product
from typing import Any, Self

from pydantic import Field, model_validator

from facesr.errors import InputError
from facesr.imaging.degradation import Scale
from facesr.settings import OneOrMore, Settings, Several

# Picks a run by its method and any of its settings. It may also name a `metric` of its own.
Selector = dict[str, Any]


class AsPublished(Settings):
    """How the paper ran a comparison, where that differs from how the cited table runs it."""

    design: dict[str, Any] = Field({}, description="changes to the cited item's design")
    rival: Selector | None = Field(None, description="in place of the claim's second side")
    only_rival: bool = Field(False, description="whether the first side stays as it is")


class Claim(Settings):
    """That one run beats another `by` at least so much, in each of some tables or figures.

    The two sides are `better` and `worse`, which follow the metric's direction, or `above` and
    `below`, for the higher and the lower value whichever is better.
    """

    text: str
    items: OneOrMore[str]  # The tables or figures whose runs are compared.
    metric: str
    better: Selector | None = None
    worse: Selector | None = None
    above: Selector | None = None
    below: Selector | None = None
    by: float = 0
    scales: Several[Scale] = Field([], description="if not all")
    as_published: AsPublished | None = None

    @model_validator(mode="after")
    def _check_sides(self) -> Self:
        given = [side is not None for side in (self.better, self.worse, self.above, self.below)]
        if given not in ([True, True, False, False], [False, False, True, True]):
            raise InputError("a claim needs `better` and `worse`, or else `above` and `below`")
        return self

    @property
    def sides(self) -> tuple[Selector, Selector]:
        return self.better or self.above or {}, self.worse or self.below or {}

    @property
    def metrics(self) -> list[str]:
        """The metric of each side."""
        return [side.get("metric", self.metric) for side in self.sides]

    def for_each_variant(self, labels: list[dict[str, Any]]) -> list[Self]:
        """Return a claim for each pair of these runs that it fits, named by what sets it apart."""
        names = ("above", "below") if self.better is None else ("better", "worse")
        claims = []
        for first, second in product(*(_variants(side, labels) for side in self.sides)):
            if all(second.get(key, value) == value for key, value in first.items()):
                apart = " ".join(f"{key}={value}" for key, value in (first | second).items())
                sides = dict(
                    zip(names, (self.sides[0] | first, self.sides[1] | second), strict=True)
                )
                claims.append(
                    self.but(text=f"{self.text} ({apart})" if apart else self.text, **sides)
                )
        return claims or [self]

    def covers(self, scale: float) -> bool:
        return scale in self.scales if self.scales else scale > 1


def selects(selector: Selector, method: str, settings: dict[str, Any]) -> bool:
    """Whether a run of this method, with these settings, is the one that is meant."""
    known = settings | {"method": method}
    return all(key == "metric" or known.get(key, ...) == value for key, value in selector.items())


def _variants(selector: Selector, labels: list[dict[str, Any]]) -> list[Selector]:
    """Return, for each run that the selector fits, the settings that tell it from the rest."""
    runs = [(label, label["values"] | label["chosen"]) for label in labels]
    runs = [(label, its) for label, its in runs if selects(selector, label["method"], its)]
    named = dict.fromkeys(key for label, _ in runs for key in label["chosen"] | label["condition"])
    differing = [key for key in named if len({str(its.get(key)) for _, its in runs}) > 1]
    found = ({key: its[key] for key in differing if key in its} for _, its in runs)
    return list({str(each): each for each in found}.values()) or [{}]
