"""Kernel regressions at each position, each on the estimate that the last one left.

Faces are held as (H, W, n) here, so that a patch of them all is quick to cut.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from facesr.arrays import Array, Arrays, chunk_slices
from facesr.imaging.patches import Box, PatchGrid, Window
from facesr.methods.framework.task import Task
from facesr.methods.ours.augmentation import Samples
from facesr.methods.ours.fidelity import Spectrum
from facesr.methods.ours.local_regression import Patches, as_columns, fit_regression, hann, predict

PATCH, OVERLAP = 3, 1
GAIN_SAMPLES = 1500
DESCRIBED_SCALE = 6  # The most samples to a small pixel by which a patch is described.
CHUNK = 64  # Faces that stay in the processor's cache.


@dataclass(frozen=True)
class Stages:
    """The kernel cascade's regressions: a linear stage, and then `count` kernel stages.

    Each stage predicts the residual of the current estimate at every position, from that estimate's
    patch and the small pixels within `context` of it. `learn` returns all their weights, with which
    `estimate` turns (n, h, w) small faces into (n, H, W) large ones.
    """

    task: Task
    count: int
    context: int

    def learn(
        self,
        samples: Samples,
        region: Array | None,
        centres: int,
        ridge: float,
        random: np.random.Generator,
    ) -> Arrays:
        high, low, moves = map(_samples_last, samples)
        faces, spectrum = self._bicubic(samples.low), Spectrum(self.task, np.float32)
        arrays, few = Arrays(), slice(GAIN_SAMPLES)
        for stage in range(self.count + 1):
            corrections = _Corrections(faces)
            for key, window in self._windows(stage):
                if region is None or region[window.high].any():
                    patches = self._patches(low, faces, moves, window)
                    residuals = as_columns(high[window.high] - faces[window.high])
                    learnt, fitted = fit_regression(
                        patches, residuals, centres * bool(stage), ridge, random
                    )
                    arrays |= {f"{key} {name}": array for name, array in learnt.items()}
                    corrections.add(window.high, fitted)
            corrections.apply()
            estimates = _samples_first(faces[..., few])
            gains = spectrum.learn_gains(estimates, samples.low[few], samples.high[few])
            arrays[f"{stage} gains"] = gains
            if stage < self.count:
                _restore(faces, samples.low, spectrum, gains)
        return arrays

    def estimate(self, arrays: Arrays, low: Array, move: Array) -> Array:
        faces, spectrum = self._bicubic(low), Spectrum(self.task)
        small, moves = _samples_last(low), move[:, None].repeat(len(low), axis=1)
        learnt = dict[str, Arrays]()
        for name, array in arrays.items():
            key, _, part = name.partition(" ")
            learnt.setdefault(key, {})[part] = array
        for stage in range(self.count + 1):
            corrections = _Corrections(faces)
            for key, window in self._windows(stage):
                if key in learnt:
                    patches = self._patches(small, faces, moves, window)
                    corrections.add(window.high, predict(learnt[key], patches))
            corrections.apply()
            _restore(faces, low, spectrum, arrays[f"{stage} gains"])
        return _samples_first(faces)

    def _bicubic(self, low: Array) -> Array:
        faces = np.empty((*self.task.shape, len(low)), low.dtype)
        for part in chunk_slices(len(low), CHUNK):
            faces[..., part] = np.moveaxis(self.task.interpolate(low[part]), 0, -1)
        return faces

    def _patches(self, low: Array, faces: Array, moves: Array, window: Window) -> Patches:
        around = [slice(max(s.start - self.context, 0), s.stop + self.context) for s in window.low]
        step = math.ceil(self.task.degradation.scale / DESCRIBED_SCALE)
        return Patches(as_columns(low[*around]), faces[window.high][::step, ::step], moves)

    def _windows(self, stage: int) -> Iterator[tuple[str, Window]]:
        """Successive stages are a small pixel apart, so that each mends the other's seams."""
        grid = PatchGrid(self.task.degradation, self.task.shape, PATCH, OVERLAP, 1 - stage % 2)
        return ((f"{stage}.{number}", window) for number, window in enumerate(grid.windows))


class _Corrections:
    """Gathers overlapping corrections, each weighted towards its middle, and adds their mean."""

    def __init__(self, faces: Array) -> None:
        self._faces, self._total = faces, np.zeros_like(faces)
        self._weights = np.zeros_like(faces[..., :1])

    def add(self, box: Box, columns: Array) -> None:
        weights = hann(self._weights[box].shape[:2]).astype(columns.dtype)[..., None]
        self._total[box] += columns.reshape(self._total[box].shape) * weights
        self._weights[box] += weights

    def apply(self) -> None:
        self._total /= np.where(self._weights > 0, self._weights, 1)
        self._faces += self._total


def _restore(faces: Array, low: Array, spectrum: Spectrum, gains: Array) -> None:
    """Bring the faces back to agreement with the small ones."""
    for part in chunk_slices(len(low), CHUNK):
        misfit = spectrum.misfit(_samples_first(faces[..., part]), low[part])
        faces[..., part] += np.moveaxis(spectrum.to_large(gains * misfit), 0, -1)


def _samples_last(batch: Array) -> Array:
    moved = np.empty((*batch.shape[1:], len(batch)), batch.dtype)
    for part in chunk_slices(len(batch), CHUNK):
        moved[..., part] = np.moveaxis(batch[part], 0, -1)
    return moved


def _samples_first(faces: Array) -> Array:
    return np.ascontiguousarray(np.moveaxis(faces, -1, 0))
