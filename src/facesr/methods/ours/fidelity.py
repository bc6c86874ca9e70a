"""Making a face agree with its small version, in the basis where shrinking is diagonal."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from facesr.arrays import FLAT, Array
from facesr.methods.framework.task import Pairs, Task

# Components that shrinking weakens to about this share of the strongest's power count as lost.
DAMPING = 1e-4
ROUNDS, OVERSHOOT, NEGLIGIBLE = 300, 1.5, 0.02

Images = TypeVar("Images")  # A batch, as an array or a tensor.


class Spectrum:
    """The singular vectors of the degradation, which is one matrix along each axis.

    In that basis a small face and a large one both have (h, w) components, and shrinking only
    multiplies each by its entry in `strengths`.
    """

    def __init__(self, task: Task, convert: Callable[[Array], Any] = np.asarray) -> None:
        """`convert` makes arrays of the kind that the faces will be, such as tensors."""
        svds = (np.linalg.svd(task.degradation.matrix(n), full_matrices=False) for n in task.shape)
        small, strengths, large = zip(*svds, strict=True)
        self._small, self._large = list(map(convert, small)), list(map(convert, large))
        self.strengths = convert(np.outer(*strengths))

    def of_small(self, low: Images) -> Images:
        return self._small[0].T @ low @ self._small[1]

    def of_large(self, faces: Images) -> Images:
        return self._large[0] @ faces @ self._large[1].T

    def to_large(self, components: Images) -> Images:
        return self._large[0].T @ components @ self._large[1]

    def misfit(self, faces: Images, low: Images) -> Images:
        """Return the components of what the small faces have, and these shrunk have not."""
        return self.of_small(low) - self.strengths * self.of_large(faces)

    def learn_gains(self, faces: Array, low: Array, truth: Array) -> Array:
        """Return, for each component, the multiple of the misfit that best corrects the faces."""
        misfit, errors = self.misfit(faces, low), self.of_large(truth) - self.of_large(faces)
        return np.sum(misfit * errors, axis=0) / (np.sum(misfit**2, axis=0) + 1)

    def within(self, faces: Array, low: Array, noise: Array) -> Array:
        """Return faces from 0 to 255 that miss `low` by no more than a `noise_level`."""
        inverse = self.strengths / (self.strengths**2 + DAMPING * self.strengths.max() ** 2)
        faces, pending = faces.clip(0, 255), np.arange(len(faces))
        for _ in range(ROUNDS):  # More than one, as each clipping undoes some of the correction.
            misfit = self._small[0] @ self.misfit(faces[pending], low[pending]) @ self._small[1].T
            # A small pixel that is black or white may stand for one that was beyond that.
            misfit = low[pending] - (low[pending] - misfit).clip(
                low[pending].clip(max=0), low[pending].clip(255)
            )
            size = np.sqrt(np.mean(misfit**2, axis=(1, 2), keepdims=True)) + FLAT
            excess = misfit - (misfit * np.minimum(noise[0] / size, 1)).clip(-noise[1], noise[1])
            far = np.abs(excess).max(axis=(1, 2)) > NEGLIGIBLE
            if not len(pending := pending[far]):
                break
            corrected = faces[pending] + self.to_large(
                OVERSHOOT * inverse * self.of_small(excess[far])
            )
            faces[pending] = corrected.clip(0, 255)
        return faces


def noise_level(pairs: Pairs, task: Task) -> Array:
    """Return the RMS and the largest error in a small face: rounding's, if there is no other.

    Each is such that few of these faces exceed it.
    """
    errors = np.abs(pairs.low - task.degradation.but(rounded=False).shrink(pairs.high).clip(0, 255))
    sizes = np.sqrt(np.mean(errors**2, axis=(1, 2))), errors.max(axis=(1, 2))
    return np.percentile(sizes, 95, axis=1)
