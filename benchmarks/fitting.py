"""Fitting any method of the catalogue at a cost that a benchmark can bear."""

from collections.abc import Callable
from typing import Any

import facesr
from benchmarks.cases import QUICK, Bench, Cells, SkippedError
from benchmarks.clock import SHORT, best, timed
from benchmarks.inputs import TINY, faces
from facesr.arrays import Array
from facesr.methods import METHODS

# Settings that say how long to train, cut down for every method that has them.
STEPS = {"steps": 50, "adversarial_steps": 0}
SAMPLES = {"samples": 2000}
SHRINK = facesr.Degradation(4)


def cut(name: str, samples: bool) -> dict[str, Any]:
    """Return fewer steps if the method is a network and, if asked, fewer training samples."""
    method = METHODS[name]
    limits = (STEPS if method.extra == "deep" else {}) | (SAMPLES if samples else {})
    return {key: value for key, value in limits.items() if key in method.model_fields}


class Fitter:
    """Making one warms the method up, so that no time includes importing or compiling."""

    def __init__(self, bench: Bench, name: str, cut_samples: bool) -> None:
        if remedy := METHODS[name].missing_extra():
            raise SkippedError(remedy)
        self.name, self.settings = name, cut(name, cut_samples or bench.size == QUICK)
        few = faces(bench, "train", bench.size.training[0], TINY)
        # Below the number of faces, or a method takes a short cut that compiles nothing.
        counts = dict.fromkeys(METHODS[name].face_counts, len(few) // 2)
        brief = dict.fromkeys(cut(name, samples=False).keys() & {"steps"}, 2)
        settings: dict[str, Any] = cut(name, samples=True) | counts | brief
        facesr.fit(name, few, SHRINK, **settings).upscale(SHRINK(few[:1]))

    @property
    def cells(self) -> Cells:
        return {"Settings": " ".join(f"{key}={value}" for key, value in self.settings.items())}

    def __call__(
        self, train: Array, shrink: facesr.Degradation = SHRINK
    ) -> tuple[facesr.Model, float]:
        model, seconds = timed(facesr.fit, self.name, train, shrink, **self.settings)
        if seconds < SHORT:
            seconds = min(seconds, best(facesr.fit, self.name, train, shrink, **self.settings))
        return model, seconds


def upscaling(model: facesr.Model, probes: Array) -> Callable[[int], float]:
    """Return a function from a number of the probes to the seconds that they take."""
    timed(model.upscale, model.task.degradation(probes[:1]))  # More atoms may take other kernels.
    return lambda count: best(model.upscale, model.task.degradation(probes[:count]))
