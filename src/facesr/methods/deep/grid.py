"""The grid that a network works on, which frees it from the scale."""

from typing import NamedTuple

import numpy as np

from facesr.arrays import Array
from facesr.imaging.resize import Edge, cubic_matrix, resample
from facesr.methods.framework.task import Task

# Networks see grey levels as numbers from -1 to 1.
MID_GREY = 127.5


class Inputs(NamedTuple):
    """What a network may look at: a small face, and its bicubic interpolation on the grid."""

    low: Array
    smooth: Array


class FineGrid:
    """`factor` samples to a small pixel: the large face's own pixels, if that is the scale.

    A network predicts the residual of bicubic interpolation at each sample. One that does not pad
    is given `margin` more samples of the interpolated face on every side.
    """

    def __init__(self, task: Task, factor: int, margin: int = 0) -> None:
        self.task, self.factor, self.margin = task, factor, margin
        self._step = task.degradation.scale / factor
        self._from_small = [
            cubic_matrix(small, task.degradation.to_small(self._places(small, margin)))
            for small in task.low_shape
        ]
        self.to_large = [
            cubic_matrix(small * factor, (np.arange(large) + 0.5) / self._step - 0.5)
            for small, large in zip(task.low_shape, task.shape, strict=True)
        ]

    def _places(self, small: int, margin: int = 0) -> Array:
        """Return where the samples along one axis lie in the large face."""
        return (np.arange(-margin, small * self.factor + margin) + 0.5) * self._step - 0.5

    def from_large(self, edge: Edge) -> list[Array]:
        """Return the matrices that read a large face on the grid, along each axis."""
        return [
            cubic_matrix(large, self._places(small), max(self._step, 1), edge)
            for small, large in zip(self.task.low_shape, self.task.shape, strict=True)
        ]

    def inputs(self, low: Array) -> Inputs:
        """Return a network's view of one (h, w) face."""
        rows, columns = self._from_small
        low = low / MID_GREY - 1
        return Inputs(low, resample(low, rows, columns))

    def face(self, low: Array, detail: Array) -> Array:
        """Return the (H, W) face that a network's answer for `low` stands for."""
        rows, columns = self.to_large
        smooth = self.task.degradation.enlarge(low[None], self.task.shape)[0]
        return smooth + MID_GREY * resample(detail, rows, columns)
