"""Every method on an input that nothing was tuned to: 100 colour faces of 54x42, at 3x."""

from collections.abc import Iterator

import numpy as np

import facesr
from benchmarks.cases import Bench, Case, Row
from benchmarks.clock import climb, duration
from benchmarks.fitting import Fitter, upscaling
from benchmarks.inputs import faces
from benchmarks.methods import batch
from facesr.methods import METHODS

SHAPE, SCALE, TINT = (54, 42), 3, (1, 0.9, 0.8)


def cases(bench: Bench) -> Iterator[Case]:
    return (Case(name, unusual, name) for name in METHODS)


def unusual(bench: Bench, name: str) -> Row:
    size, fitter = bench.size, Fitter(bench, name, cut_samples=True)
    train, probes = (
        (faces(bench, role, count, SHAPE)[..., None] * TINT).astype(np.uint8)
        for role, count in (("train", size.training[0]), ("probe", size.usual_probes))
    )
    model, fitting = fitter(train, facesr.Degradation(SCALE))
    yield fitter.cells | {"Fit": duration(fitting)}
    for count, seconds in climb(upscaling(model, probes), size.probes[:-1], size.patience / 4):
        yield batch(count, seconds)
