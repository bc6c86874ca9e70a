"""The conditions under which small faces are made, for the probes and for training."""

from collections.abc import Iterator
from itertools import product
from math import prod
from typing import Any, NamedTuple

from pydantic import Field

from facesr.errors import InputError, about, unknown
from facesr.imaging.degradation import Degradation
from facesr.imaging.occlusion import Occlusion
from facesr.settings import as_list

Values = dict[str, Any]

MAX_SWEEP = 1000
# What may differ between training and test; the geometry may not.
CORRUPTIONS = ("blur", "noise", "jpeg", "landmark_error")
SEED = "noise_seed"  # What tables call it, since methods have seeds too.


class Capture(Degradation):
    """How a small face is taken: a `Degradation`, after any landmark error and occlusion."""

    landmark_error: float = Field(0, ge=0, le=20, description="a deviation, in large pixels")
    occlusion: Occlusion = "none"

    @property
    def degradation(self) -> Degradation:
        return Degradation(**self.model_dump(include=set(Degradation.model_fields)))


class Condition(NamedTuple):
    """One column of a table: how the small probes are made, and how the small training faces."""

    probes: Capture
    training: Capture
    swept: tuple[str, ...]  # Settings other than corruptions that have several values.
    apart: tuple[str, ...]  # The corruptions in which training does not follow the probes.

    @property
    def values(self) -> Values:
        """Every setting but the scale, by the names that sweeps and claims use."""
        trained = {
            f"training_{key}": getattr(self.training, key) if key in self.apart else "same"
            for key in CORRUPTIONS
        }
        probes = self.probes.model_dump(mode="json", exclude={"scale", "seed"})
        return probes | {SEED: self.probes.seed} | trained

    @property
    def label(self) -> Values:
        """What sets this condition apart from a clean one."""
        corrupted = self.probes.model_dump(
            include={*CORRUPTIONS, "occlusion"}, exclude_defaults=True
        )
        label = {
            key: value for key, value in self.values.items() if key in (*corrupted, *self.swept)
        }
        trained = self.training.model_dump(include=set(CORRUPTIONS))
        return label | {f"training_{k}": v for k, v in trained.items() if v != self.values[k]}

    @property
    def folder(self) -> str:
        """The name of its folder in an export, such as x4 or x4_noise=5.0."""
        parts = (f"{key}={value}" for key, value in self.label.items())
        return "_".join([f"x{self.probes.scale:.3g}", *parts])


def combinations(settings: Values) -> list[Values]:
    """Return the settings once for each combination of the values that they list."""
    axes = {key: as_list(value) for key, value in settings.items()}
    if empty := [key for key, values in axes.items() if not values]:
        raise InputError(f"{empty[0]} has no value")
    if (count := prod(map(len, axes.values()))) > MAX_SWEEP:
        raise InputError(f"a sweep of {count} variants is over the limit, {MAX_SWEEP}")
    points = product(*([None if v == "null" else v for v in values] for values in axes.values()))
    return [dict(zip(axes, point, strict=True)) for point in points]


def conditions(scales: list[float], each: list[Values], training: Values) -> Iterator[Condition]:
    """Training faces are made like the probes, but for `training`, and are never occluded."""
    with about("training_degradation"):
        for key in training.keys() - CORRUPTIONS:
            raise unknown("setting", key, CORRUPTIONS)
        changes = combinations(training)
    with about("degradation"):
        points = [point for settings in each for point in combinations(settings)]
        if any("scale" in point for point in points):
            raise InputError("the scale is set with scales=...")
        swept = tuple(
            label
            for key, label in {"kernel": "kernel", "rounded": "rounded", "seed": SEED}.items()
            if len({str(point.get(key)) for point in points}) > 1
        )
        for scale, point, change in product(scales, points, changes):
            probes = Capture(scale=scale, **point)
            yield Condition(probes, probes.but(**change, occlusion="none"), swept, tuple(change))
