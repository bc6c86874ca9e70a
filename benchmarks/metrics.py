"""Shrinking and scoring, by the number of 67x67 probes. `quality` is PSNR, SSIM and texture
together. Ranks, AUC and the ROC curve are from distances to a gallery of 889.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

import facesr
from benchmarks.cases import Bench, Case, Row
from benchmarks.clock import best, ladder
from benchmarks.fitting import SHRINK
from benchmarks.inputs import faces
from facesr.arrays import Array
from facesr.evaluation.bootstrap import _draws, mean_with_interval
from facesr.evaluation.identification import identification_scores, roc_curve
from facesr.evaluation.quality import quality_scores

Call = Callable[[], Any]


def cases(bench: Bench) -> Iterator[Case]:
    calls = {
        "shrinking": partial(shrinking, SHRINK),
        "shrinking_with_corruptions": partial(shrinking, SHRINK.but(blur=1, noise=4, jpeg=50)),
        "quality": quality,
        "uncertainty": uncertainty,
        "ranks_and_auc": partial(from_distances, identification_scores),
        "roc_curve": partial(from_distances, roc_curve),
        "bootstrap": bootstrap,
    }
    return (Case(name, by_probes, call) for name, call in calls.items())


def by_probes(bench: Bench, prepare: Callable[[Bench, Array], Call]) -> Row:
    size, probes = bench.size, faces(bench, "probe", bench.size.probes[-1])
    prepare(bench, probes[:2])()
    yield from ladder(lambda n: best(prepare(bench, probes[:n])), size.probes, 2 * size.patience)


def shrinking(degradation: facesr.Degradation, bench: Bench, probes: Array) -> Call:
    return partial(degradation, probes)


def quality(bench: Bench, probes: Array) -> Call:
    return partial(quality_scores, np.roll(probes, 1, axis=2), probes)


def uncertainty(bench: Bench, probes: Array) -> Call:
    few = faces(bench, "train", bench.size.training[0])
    model = facesr.fit("bicubic", few, SHRINK).calibrated(few)
    return partial(model.upscale_with_uncertainty, SHRINK(probes))


def from_distances(function: Callable[..., Any], bench: Bench, probes: Array) -> Call:
    gallery = np.arange(bench.size.gallery)
    distances = np.random.default_rng(0).random((len(probes), len(gallery)))
    return partial(function, distances, np.resize(gallery, len(probes)), gallery)


def bootstrap(bench: Bench, probes: Array) -> Call:
    scores = np.random.default_rng(0).random((len(probes), 5))

    def afresh() -> Array:
        _draws.cache_clear()  # Or only the first of three timings would draw the resamples.
        return mean_with_interval(scores, np.arange(len(probes)) // 2)

    return afresh
