"""A face's Gaussian pyramid as one row of numbers (SSR2, eq. 1)."""

import math

import numpy as np
import scipy

from facesr.arrays import Array, region_or_all
from facesr.imaging.resize import pyramid_matrix, resample
from facesr.methods.framework.task import Task

# The paper's pyramid reaches 16x, and serves every magnification up to that.
PAPERS_TOP = 4


def observed_level(task: Task) -> int:
    return math.ceil(math.log2(task.degradation.scale))


def level_matrices(task: Task) -> list[tuple[Array, Array]]:
    """Return the two matrices that make each level from the large face.

    The observed level is the task's own small face. With another kernel than the pyramid's, that
    is the top.
    """
    observed, (height, width) = observed_level(task), task.shape
    top = max(observed, PAPERS_TOP) if task.degradation.kernel == "pyramid" else observed
    return [
        (task.degradation.matrix(height), task.degradation.matrix(width))
        if level == observed
        else (pyramid_matrix(height, level), pyramid_matrix(width, level))
        for level in range(top + 1)
    ]


def level_masks(region: Array | None, task: Task) -> list[Array]:
    """Return the pixels of each level that belong to the face, or that lie next to such pixels."""
    region = region_or_all(region, task.shape)
    shares = (resample(region[None], *matrices)[0] for matrices in level_matrices(task)[1:])
    dilate = scipy.ndimage.binary_dilation
    return [region, *(dilate(share >= 0.5) | (share == share.max()) for share in shares)]


def pyramid_rows(faces: Array, masks: list[Array], task: Task) -> Array:
    """Return the masked levels of (n, H, W) faces, end to end.

    No level is rounded, or the rounding would make atoms that explain it and nothing else.
    """
    levels = [faces, *(resample(faces, *matrices) for matrices in level_matrices(task)[1:])]
    return np.hstack([level[:, mask] for level, mask in zip(levels, masks, strict=True)])
