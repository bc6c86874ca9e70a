"""Making an estimate agree with the small face (Irani and Peleg, 1991)."""

import numpy as np
import scipy

from facesr.arrays import Array, Shape
from facesr.imaging.resize import imresize_matrix, resample
from facesr.methods.framework.task import Task


class BackProjection:
    """Repeatedly adds to faces their residual in the small face, enlarged and slightly blurred.

    Faces of another `shape` than the task's stand for their bicubic enlargements.
    """

    def __init__(self, task: Task, shape: Shape) -> None:
        self.shrink = _shrink(task, 0, shape[0]), _shrink(task, 1, shape[1])
        self.spread = _spread(task, 0, shape[0]), _spread(task, 1, shape[1])

    def __call__(self, faces: Array, low: Array, steps: int) -> Array:
        # Every step is linear, so they are all taken in the small face, and enlarged only once.
        rows, columns = map(np.matmul, self.shrink, self.spread)
        residual, total = low - resample(faces, *self.shrink), np.zeros(low.shape)
        for _ in range(steps):
            total += residual
            residual -= resample(residual, rows, columns)
        return faces + resample(total, *self.spread)


def back_project(faces: Array, low: Array, task: Task, steps: int) -> Array:
    """Return (n, H, W) `faces` after `steps` steps towards agreeing with `low`."""
    return BackProjection(task, task.shape)(faces, low, steps)


def _shrink(task: Task, axis: int, length: int) -> Array:
    """Return the (small length, length) matrix that degrades along one axis."""
    large = task.shape[axis]
    return task.degradation.matrix(large) @ imresize_matrix(length, large, length / large)


def _spread(task: Task, axis: int, length: int) -> Array:
    """Return the (length, small length) matrix that enlarges and blurs along one axis."""
    small, large = task.low_shape[axis], task.shape[axis]
    stripes = np.equal.outer(np.arange(small), np.indices(task.low_shape)[axis])
    enlarge = task.interpolate(stripes).take(0, axis=2 - axis).T
    resized = imresize_matrix(large, length, large / length) @ enlarge
    return scipy.ndimage.gaussian_filter(resized, sigma=0.5**0.5, radius=2, axes=0)
