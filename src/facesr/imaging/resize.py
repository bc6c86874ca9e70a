"""Separable resampling: one small matrix for each axis, applied to a whole batch."""

import math
from collections.abc import Callable
from typing import Literal

import numpy as np

from facesr.arrays import Array, Shape, to_levels

Edge = Literal["mirror", "clamp", "zero"]
# Returns the matrix that reads a number of samples at any positions.
Kernel = Callable[[int, Array], Array]


def shrunk_length(length: int, scale: float) -> int:
    """Return MATLAB's output length, without letting 80 / (40 / 15) round up to 31."""
    return math.ceil(length / scale - 1e-9)


def keys_cubic(distance: Array) -> Array:
    t = np.abs(distance)
    inner, outer = (1.5 * t - 2.5) * t**2 + 1, ((2.5 - 0.5 * t) * t - 4) * t + 2
    return np.where(t <= 1, inner, np.where(t <= 2, outer, 0.0))


def cubic_matrix(length: int, positions: Array, width: float = 1, edge: Edge = "mirror") -> Array:
    """Return the matrix that reads `length` samples at `positions`, as MATLAB's `imresize` does.

    A `width` above 1 stretches the kernel, which is how shrinking avoids aliasing.
    """
    return _kernel_matrix(length, positions, lambda t: keys_cubic(t / width), 2 * width, edge)


def lanczos_matrix(length: int, positions: Array) -> Array:
    """The same with Lanczos' kernel of three lobes."""
    return _kernel_matrix(
        length, positions, lambda t: np.sinc(t) * np.sinc(t / 3) * (abs(t) < 3), 3
    )


def spline_matrix(length: int, positions: Array) -> Array:
    """The same with the cubic B-spline that passes through the samples."""

    def bell(t: Array) -> Array:
        return np.maximum(2 - abs(t), 0) ** 3 - 4 * np.maximum(1 - abs(t), 0) ** 3

    wanted, known = (_kernel_matrix(length, at, bell, 2) for at in (positions, np.arange(length)))
    return np.linalg.solve(known.T, wanted.T).T


def _kernel_matrix(
    length: int,
    positions: Array,
    kernel: Callable[[Array], Array],
    radius: float,
    edge: Edge = "mirror",
) -> Array:
    reach = math.ceil(radius) + 1
    taps = np.floor(positions).astype(int)[:, None] + np.arange(-reach, reach + 1)
    weights = kernel(positions[:, None] - taps)
    return filter_matrix(length, taps, weights / weights.sum(axis=1, keepdims=True), edge)


def imresize_matrix(length: int, new_length: int, step: float, edge: Edge = "mirror") -> Array:
    """Return `imresize`'s matrix for output samples that lie `step` input samples apart."""
    return cubic_matrix(length, (np.arange(new_length) + 0.5) * step - 0.5, max(step, 1), edge)


def pyramid_matrix(length: int, level: int) -> Array:
    """Return `level` Reduce steps of Burt and Adelson's Gaussian pyramid (SSR2, eq. 1)."""
    matrix = np.eye(length)
    for _ in range(level):
        taps = np.arange(0, len(matrix), 2)[:, None] + np.arange(-2, 3)
        matrix = filter_matrix(len(matrix), taps, np.array([1, 4, 6, 4, 1]) / 16, "mirror") @ matrix
    return matrix


def mirror_indices(indices: Array, length: int) -> Array:
    """Return the samples that stand at `indices` if the `length` are mirrored at both ends."""
    return np.minimum(indices % (2 * length), (-1 - indices) % (2 * length))


def filter_matrix(length: int, taps: Array, weights: Array, edge: Edge) -> Array:
    """Return the matrix whose row i gives `weights[i]` to the samples `taps[i]`."""
    if edge == "mirror":
        taps = mirror_indices(taps, length)
    elif edge == "zero":
        weights = weights * ((taps >= 0) & (taps < length))
    matrix = np.zeros((len(taps), length))
    np.add.at(matrix, (np.arange(len(taps))[:, None], taps.clip(0, length - 1)), weights)
    return matrix


def imresize(images: Array, shape: Shape, edge: Edge = "mirror", rounded: bool = False) -> Array:
    """Resize a batch to `shape`, as MATLAB does when it is given a size and not a factor."""
    rows, columns = (
        imresize_matrix(old, new, old / new, edge)
        for old, new in zip(images.shape[1:3], shape, strict=True)
    )
    return resample(images, rows, columns, rounded)


def resample(images: Array, rows: Array, columns: Array, rounded: bool = False) -> Array:
    """Apply a matrix along each axis of (n, H, W) or (n, H, W, 3) images.

    `rounded` returns to grey levels after each axis, as MATLAB does with 8-bit images.
    """
    if images.ndim == 4:
        channels = [resample(images[..., c], rows, columns, rounded) for c in range(3)]
        return np.stack(channels, axis=-1)
    settle = to_levels if rounded else np.asarray
    return settle(settle(rows @ images.astype(np.float64, copy=False)) @ columns.T)
