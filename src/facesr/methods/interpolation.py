"""Interpolation with other kernels than the bicubic, on the grid of the small face's samples."""

from collections.abc import Callable

import numpy as np

from facesr.arrays import Array, Arrays
from facesr.imaging.resize import lanczos_matrix, resample, spline_matrix
from facesr.methods.base import Method
from facesr.methods.task import Task


class BSpline(Method):
    """The cubic B-spline that passes through the small face's pixels."""

    title = "B-spline"

    def upscale(self, arrays: Arrays, low: Array, task: Task) -> Array:
        return interpolate(low, task, spline_matrix)


class Lanczos(Method):
    """Interpolation with a sinc of three lobes, windowed by a wider sinc."""

    title = "Lanczos"

    def upscale(self, arrays: Arrays, low: Array, task: Task) -> Array:
        return interpolate(low, task, lanczos_matrix)


def interpolate(low: Array, task: Task, matrix: Callable[[int, Array], Array]) -> Array:
    """Enlarge small faces, given the `matrix` that reads a number of samples at any positions."""
    rows, columns = (
        matrix(small, task.degradation.to_small(np.arange(large)))
        for small, large in zip(task.low_shape, task.shape, strict=True)
    )
    return resample(low, rows, columns)
