"""Interpolation with other kernels than the bicubic, on the grid of the small face's samples."""

from facesr.arrays import Array, Arrays
from facesr.imaging.resize import lanczos_matrix, spline_matrix
from facesr.methods.framework.base import Method
from facesr.methods.framework.task import Task


class BSpline(Method):
    """The cubic B-spline that passes through the small face's pixels."""

    title = "B-spline"

    def upscale(self, arrays: Arrays, low: Array, task: Task) -> Array:
        return task.degradation.enlarge(low, task.shape, spline_matrix)


class Lanczos(Method):
    """Interpolation with a sinc of three lobes, windowed by a wider sinc."""

    title = "Lanczos"

    def upscale(self, arrays: Arrays, low: Array, task: Task) -> Array:
        return task.degradation.enlarge(low, task.shape, lanczos_matrix)
