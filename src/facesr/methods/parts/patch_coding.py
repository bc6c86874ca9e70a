"""What ScSR and Yang's face method share: sharpening by sparse codes of patches."""

import math
from functools import partial
from typing import ClassVar

import numpy as np
import scipy
from pydantic import Field

from facesr.arrays import Array, Arrays, chunk_slices, lengths, unit_length
from facesr.imaging.sliding import SlidingPatches
from facesr.methods.framework.task import Task
from facesr.methods.safeguards.base import SafeguardedMethod
from facesr.solvers.dictionary import learn_dictionary
from facesr.solvers.lasso import lasso

# No more patches, nor pixels, than this are coded at a time, which bounds the working memory.
BATCH_PATCHES, BATCH_PIXELS = 2048, 2**21
FACES_PER_BATCH = 64
# A patch that varies no more than this has nothing to teach.
FLAT_VARIANCE = 10
DERIVATIVES = (-1, 0, 1), (1, 0, -2, 0, 1)


class PatchCoding(SafeguardedMethod):
    """Sharpens any first estimate of the large face, with a dictionary of coupled atoms.

    An atom has two halves: derivatives of a patch of the estimate, and the true patch less its
    mean. The sparse code of a new patch's derivatives mixes the true halves.
    """

    upscale_only: ClassVar[tuple[str, ...]] = ("stride", "sparsity", "contrast")

    patch_size: float = Field(5, ge=1, le=16, description="side of a patch in the small face")
    stride: float = Field(0.6, gt=0, le=16, description="step between patches in the small face")
    atoms: int = Field(512, ge=1, le=4096, description="atoms in the dictionary")
    samples: int = Field(100_000, ge=1, description="training patches drawn")
    training_sparsity: float = Field(0.15, ge=1e-3, lt=1, description="L1 penalty in learning")
    sparsity: float = Field(0.2, ge=1e-3, lt=1, description="L1 penalty in upscaling")
    contrast: float = Field(1.2, gt=0, le=4, description="a patch's contrast over its estimate's")
    seed: int = Field(0, ge=0, description="seed for drawing the training patches")

    def learn(self, estimates: Array, truths: Array, task: Task) -> Arrays:
        """Return the dictionary's halves, learnt from (n, H, W) estimates and true faces."""
        grid = self._patches(task, stride=1)
        random = np.random.default_rng(self.seed)
        draw = partial(_draw_pairs, estimates, truths, grid, random)
        size = _batch_size(grid)
        batches = (draw(min(size, left)) for left in range(self.samples, 0, -size))
        first_atoms = random.permutation(draw(2 * self.atoms))[: self.atoms]
        atoms = learn_dictionary(first_atoms, batches, self.training_sparsity)
        high, features = np.hsplit(atoms, [len(grid.offsets)])
        return {"high_atoms": high.copy(), "feature_atoms": unit_length(features)}

    def sharpen(self, dictionary: Arrays, estimates: Array, task: Task) -> Array:
        """Return (n, H, W) estimates with every patch rebuilt from its code."""
        grid = self._patches(task, stride=math.ceil(self.stride * task.degradation.scale))
        atoms, size = dictionary["feature_atoms"], _batch_size(grid)
        gram, faces = atoms @ atoms.T, np.empty(estimates.shape)
        for face, estimate in zip(faces, estimates, strict=True):
            patches, derivatives = grid.cut(estimate), _derivatives(estimate)
            for batch in chunk_slices(len(grid), size):
                features = unit_length(grid.cut(derivatives, batch), shortest=1)
                codes = lasso(atoms, features @ atoms.T, self.sparsity, gram)
                patches[batch] = self._with_detail(patches[batch], codes @ dictionary["high_atoms"])
            face[:] = grid.average(patches)
        return faces

    def _with_detail(self, patches: Array, detail: Array) -> Array:
        """Give `detail` the patches' brightness and contrast. Where it is zero, keep the patch."""
        mean = patches.mean(axis=1, keepdims=True)
        length = self.contrast * lengths(patches - mean)
        return np.where(lengths(detail) > 0, mean + length * unit_length(detail), patches)

    def _patches(self, task: Task, stride: int) -> SlidingPatches:
        return SlidingPatches(task.shape, round(self.patch_size * task.degradation.scale), stride)


def _batch_size(grid: SlidingPatches) -> int:
    return min(BATCH_PATCHES, math.ceil(BATCH_PIXELS / len(grid.offsets)))


def _derivatives(face: Array) -> Array:
    """Return (H, W, 4): the first and second differences along both axes."""
    return np.dstack(
        [scipy.ndimage.correlate1d(face, taps, axis) for taps in DERIVATIVES for axis in (0, 1)]
    )


def _draw_pairs(
    estimates: Array,
    truths: Array,
    grid: SlidingPatches,
    random: np.random.Generator,
    count: int,
) -> Array:
    """Draw `count` patches; return those that are not flat, each joined to its features."""
    high_parts, feature_parts = [], []
    places = random.integers(len(grid), size=count)
    for chosen in np.array_split(places, min(count, FACES_PER_BATCH)):
        face = int(random.integers(len(truths)))
        high_parts.append(grid.cut(truths[face], chosen))
        feature_parts.append(grid.cut(_derivatives(estimates[face]), chosen))
    high, features = np.vstack(high_parts), np.vstack(feature_parts)
    high -= high.mean(axis=1, keepdims=True)
    # Each half is weighted so that its numbers are of the same size as the other's.
    pairs = np.hstack([unit_length(half) * np.sqrt(half.shape[1]) for half in (high, features)])
    return unit_length(pairs[high.var(axis=1) > FLAT_VARIANCE])
