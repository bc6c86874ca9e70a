"""Mirror images: where they lie in the faces' frame, and a second estimate from them."""

from collections.abc import Callable

import numpy as np

from facesr.arrays import Array
from facesr.methods.framework.task import Pairs, Task

OFFSETS = range(-2, 3)
LOPSIDED = 0.5  # How unlike its mirror image the mean face may be, in the faces' variances.
ROUNDING = 0.5  # Grey levels, RMS.
SHARED = 0.95  # Of a symmetric region, with its mirror image.
FARTHEST = 2  # The largest move that a method is asked about, in deviations of those it has seen.


def mirror_offset(training: Pairs) -> int | None:
    """Return the shift that puts a mirror image in the faces' frame, unless that is lopsided."""
    faces = training.at_most(200).high
    mean, columns = faces.mean(axis=0), np.arange(faces.shape[2])
    mirrors = [mean[:, ::-1].take(columns + at, axis=1, mode="clip") for at in OFFSETS]
    errors = np.mean((np.array(mirrors) - mean) ** 2, axis=(1, 2))
    return OFFSETS[np.argmin(errors)] if min(errors) < LOPSIDED * faces.var(axis=0).mean() else None


def is_even(noise: float, region: Array | None) -> bool:
    """Whether a flipped small face is like those that were learnt from.

    It is not if only one side was learnt. Nor may it be with errors beyond rounding, which can be
    those of JPEG, whose blocks start at the left.
    """
    return noise < ROUNDING and (region is None or region[:, ::-1][region].mean() > SHARED)


def both_ways(
    estimate: Callable[[Array, Array], Array], low: Array, offset: int, shift: float, task: Task
) -> Array:
    """Return the mean of `estimate(low, move)` for the faces and for their mirror images.

    A flipped small face is that of the flipped large one, moved by the two grids' overhang. Whole
    small pixels of that are undone, and the method is told of the rest.
    """
    faces, scale = estimate(low, np.zeros(3)), task.degradation.scale
    width, small_width = task.shape[1], task.low_shape[1]
    overhang = 2 * task.degradation.origin + scale * (small_width - 1) - (width - 1)
    undone = round((overhang + offset) / scale)
    rest = overhang - undone * scale
    if not np.isclose(rest, round(rest)) or abs(rest + offset) > FARTHEST * shift:
        return faces
    flipped = low[..., ::-1].take(np.arange(small_width) + undone, axis=2, mode="clip")
    others = estimate(flipped, np.array([0, -rest - offset, 1]))[..., ::-1]
    # Shrinking treats the two edges differently.
    margin = round(scale + abs(rest))
    inner = np.arange(margin, width - margin)
    faces[..., inner] = (faces[..., inner] + others[..., inner - round(rest)]) / 2
    return faces
