import math
from collections.abc import Iterator

import numpy as np
from pydantic import Field

from facesr.arrays import Array, Arrays, as_rows
from facesr.imaging.patches import Box, PatchGrid, Window
from facesr.methods.own.augmentation import Batch, Sampler
from facesr.methods.own.base import FaithfulMethod
from facesr.methods.own.fidelity import Spectrum
from facesr.methods.own.local_regression import Patches, fit_regression, predict
from facesr.methods.task import Pairs, Task

PATCH, OVERLAP = 3, 1
SAMPLES = 10_000
MOST_PIXELS = 10**8  # In all the large training samples, which are held twice.
SAMPLES_PER_FACE = 32  # More shifts and mirrors than this would repeat one another.
GAIN_SAMPLES = 3000
DESCRIBED_SCALE = 6  # The most samples to a small pixel by which a patch is described.


class KernelCascade(FaithfulMethod):
    """Kernel regressions at each position, each on the estimate that the last one left.

    A linear stage gives a first face. Each further stage corrects every patch from how it looks
    in that face, and then the face is brought back to agreement with the small one.
    """

    title = "Kernel cascade"

    stages: int = Field(2, ge=0, le=8, description="kernel stages after the linear one")
    samples: int = Field(SAMPLES, ge=1, le=10**6, description="the most training pairs drawn")
    centres: int = Field(192, ge=1, le=2048, description="of the kernel, at each position")
    context: int = Field(2, ge=0, le=8, description="small pixels seen around a 3x3 patch")
    ridge: float = Field(3700, gt=0, description="penalty on the kernel's part, for one face")
    project: bool = Field(True, description="whether each stage ends in agreement with the input")

    def learn(self, sampler: Sampler, training: Pairs, task: Task, noise: float) -> Arrays:
        random, spectrum = np.random.default_rng(self.seed), Spectrum(task, np.float32)
        count = min(self.samples, MOST_PIXELS // math.prod(task.shape) + 1)
        count = min(count, len(training) * (SAMPLES_PER_FACE if sampler.varies else 1))
        batch = sampler.draw(np.resize(random.permutation(len(training)), count), random)
        faces = np.concatenate([task.interpolate(p).astype(np.float32) for p in _parts(batch.low)])
        ridge, arrays = self.ridge / min(len(training), count) / sampler.variety, Arrays()
        few = slice(GAIN_SAMPLES)
        for stage in range(self.stages + 1):
            change, centres = _Change(faces), min(self.centres, count) * bool(stage)
            for key, window in _windows(task, stage):
                if training.region is None or training.region[window.high].any():
                    patches = self._patches(batch, faces, window, task)
                    lacks = as_rows(batch.high[:, *window.high] - faces[:, *window.high])
                    learnt, fitted = fit_regression(patches, lacks, centres, ridge, random)
                    arrays |= {f"{key} {name}": array for name, array in learnt.items()}
                    change.add(window.high, fitted)
            change.apply()
            gains = spectrum.learn_gains(faces[few], batch.low[few], batch.high[few]) * self.project
            for part, low in zip(*(_parts(each) for each in (faces, batch.low)), strict=True):
                part += spectrum.to_large(gains * spectrum.misfit(part, low))
            arrays[f"{stage} gains"] = gains
        return arrays

    def estimate(self, arrays: Arrays, low: Array, task: Task) -> Array:
        faces, spectrum = task.interpolate(low), Spectrum(task)
        batch, learnt = Batch(faces, low, np.zeros((len(low), 3))), dict[str, Arrays]()
        for name, array in arrays.items():
            key, _, part = name.partition(" ")
            learnt.setdefault(key, {})[part] = array
        for stage in range(self.stages + 1):
            change = _Change(faces)
            for key, window in _windows(task, stage):
                if key in learnt:
                    patches = self._patches(batch, faces, window, task)
                    change.add(window.high, predict(learnt[key], patches))
            change.apply()
            faces += spectrum.to_large(arrays[f"{stage} gains"] * spectrum.misfit(faces, low))
        return faces

    def _patches(self, batch: Batch, faces: Array, window: Window, task: Task) -> Patches:
        around = [slice(max(s.start - self.context, 0), s.stop + self.context) for s in window.low]
        step = math.ceil(task.degradation.scale / DESCRIBED_SCALE)
        looks = faces[:, *window.high][:, ::step, ::step]
        return Patches(as_rows(batch.low[:, *around]), looks, batch.moves)


class _Change:
    """Gathers overlapping corrections, each weighted towards its middle, and adds their mean."""

    def __init__(self, faces: Array) -> None:
        self._faces, self._total = faces, np.zeros_like(faces)
        self._weights = np.zeros_like(faces[0])

    def add(self, box: Box, rows: Array) -> None:
        shape = self._weights[box].shape
        weights = np.outer(*(np.hanning(n + 2)[1:-1] for n in shape)).astype(rows.dtype)
        self._total[:, *box] += rows.reshape(-1, *shape) * weights
        self._weights[box] += weights

    def apply(self) -> None:
        self._total /= np.where(self._weights > 0, self._weights, 1)
        self._faces += self._total


def _parts(faces: Array) -> list[Array]:
    """Return views that are small enough to stay in the processor's cache."""
    return np.array_split(faces, len(faces) // 32 + 1)


def _windows(task: Task, stage: int) -> Iterator[tuple[str, Window]]:
    """Successive stages are a small pixel apart, so that each mends the other's seams."""
    grid = PatchGrid(task.degradation, task.shape, PATCH, OVERLAP, offset=1 - stage % 2)
    return ((f"{stage}.{number}", window) for number, window in enumerate(grid.windows))
