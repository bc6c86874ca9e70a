"""PatchMatch (Barnes and others, 2009) over a pyramid, with affine deformations of the patches.

A match is eight numbers: a source picture; the point (y, x) in it that the patch's centre goes to;
the matrix that turns an offset in the patch into one in the source; and the brightness to add.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy import uint64

from facesr.arrays import Array
from facesr.kernels import jit, kernel

RADIUS = 2
# No deformed patch reaches further than this from its centre.
MARGIN = 5
MAX_TURN, MAX_SHEAR, MAX_BIAS = math.pi / 4, 0.05, 64.0
_BELL = np.exp(-(np.arange(-RADIUS, RADIUS + 1) ** 2) / (2 * 3**2))
WEIGHTS = np.outer(_BELL, _BELL) / _BELL.sum() ** 2

Match = tuple[float, float, float, float, float, float, float]
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "fastmath": {"contract", "reassoc", "nsz"}}
_kernel = kernel(**_OPTIONS)
_helper = jit(_nrt=False, forceinline=True, **_OPTIONS)


def match_patches(
    target: Array,
    sources: Sequence[Array],
    stretch: float,
    rounds: int,
    random: np.random.Generator,
) -> tuple[Array, Array]:
    """Return each 5x5 patch's best match in `sources`, (H, W, 8), and its cost, (H, W).

    The cost is the mean squared difference under Gaussian weights, after a change of brightness.
    A patch may be turned, sheared, and scaled by up to `stretch` either way. The search starts
    at the same place in the first source.
    """
    shapes = np.array([source.shape for source in sources], float)
    return _search(np.pad(target, RADIUS, "edge"), _stack(sources), shapes, stretch, rounds, random)


def paste_patches(matches: Array, sources: Sequence[Array]) -> Array:
    """Return the weighted mean of the overlapping patches that `matches` cut from `sources`."""
    return _paste(matches, _stack(sources))


def _stack(images: Sequence[Array]) -> Array:
    """Put the images in one array, with margins that spare each sample a check of its bounds."""
    sides = np.max([image.shape for image in images], axis=0) + 2 * MARGIN
    stack = np.zeros((len(images), *sides))
    for layer, image in zip(stack, images, strict=True):
        height, width = np.add(image.shape, 2 * MARGIN)
        layer[:height, :width] = np.pad(image, MARGIN, "edge")
    return stack


@_kernel
def _search(
    target: Array,
    sources: Array,
    shapes: Array,
    stretch: float,
    rounds: int,
    random: np.random.Generator,
) -> tuple[Array, Array]:
    height, width = target.shape[0] - 2 * RADIUS, target.shape[1] - 2 * RADIUS
    matches, costs = np.zeros((height, width, 8)), np.full((height, width), np.inf)
    state = target, sources, shapes, matches, costs
    for y, x in np.ndindex(height, width):
        v, u = (y + 0.5) * shapes[0, 0] / height - 0.5, (x + 0.5) * shapes[0, 1] / width - 0.5
        _try(state, y, x, (0.0, v, u, 1.0, 0.0, 0.0, 1.0))
    for sweep in range(rounds):
        step = -1 if sweep % 2 else 1
        for row, column in np.ndindex(height, width):
            y, x = (row, column) if step > 0 else (height - 1 - row, width - 1 - column)
            if row:
                k, v, u, a, b, c, d = _get(matches, y - step, x)
                _try(state, y, x, (k, v + step * a, u + step * c, a, b, c, d))
            if column:
                k, v, u, a, b, c, d = _get(matches, y, x - step)
                _try(state, y, x, (k, v + step * b, u + step * d, a, b, c, d))
            # A move of any length from a quarter of a pixel to the whole picture.
            k, v, u, a, b, c, d = _get(matches, y, x)
            reach = (4 * shapes[int(k)].max()) ** random.random() / 4
            v, u = v + reach * random.uniform(-1, 1), u + reach * random.uniform(-1, 1)
            _try(state, y, x, (k, v, u, a, b, c, d))
            # Another deformation at the same place, in the same source or one beside it.
            k, v, u, a, b, c, d = _get(matches, y, x)
            new = min(max(int(k) + int(3 * random.random()) - 1, 0), len(shapes) - 1)
            v = (v + 0.5) * shapes[new, 0] / shapes[int(k), 0] - 0.5
            u = (u + 0.5) * shapes[new, 1] / shapes[int(k), 1] - 0.5
            size, turn = stretch ** random.uniform(-1, 1), MAX_TURN * random.uniform(-1, 1) ** 3
            cos, sin = size * math.cos(turn), size * math.sin(turn)
            p, q = MAX_SHEAR * random.uniform(-1, 1), MAX_SHEAR * random.uniform(-1, 1)
            a, b, c, d = cos - sin * q, cos * p - sin, sin + cos * q, sin * p + cos
            _try(state, y, x, (float(new), v, u, a, b, c, d))
    return matches, costs


@_helper
def _try(state: tuple[Array, ...], y: int, x: int, match: Match) -> None:
    """Keep `match` for the patch at (y, x) if it is the best so far."""
    target, sources, shapes, matches, costs = state
    k, v, u, a, b, c, d = match
    v, u = min(max(v, 0.0), shapes[int(k), 0] - 1), min(max(u, 0.0), shapes[int(k), 1] - 1)
    match = k, v, u, a, b, c, d
    mean = square = 0.0
    for i in range(2 * RADIUS + 1):
        for j in range(2 * RADIUS + 1):
            difference = target[uint64(y + i), uint64(x + j)] - _sample(sources, match, i, j)
            mean += WEIGHTS[i, j] * difference
            square += WEIGHTS[i, j] * difference**2
    bias = min(max(mean, -MAX_BIAS), MAX_BIAS)
    cost = square - 2 * bias * mean + bias**2
    # The margin keeps rounding error from deciding between equals.
    if cost < costs[y, x] - 1e-9:
        costs[y, x] = cost
        for i, value in enumerate((*match, bias)):
            matches[y, x, i] = value


@_kernel
def _paste(matches: Array, sources: Array) -> Array:
    height, width = matches.shape[:2]
    total, mass = np.zeros((2, height + 2 * RADIUS, width + 2 * RADIUS))
    for y, x in np.ndindex(height, width):
        match = _get(matches, y, x)
        for i, j in np.ndindex(WEIGHTS.shape):
            weight = WEIGHTS[i, j]
            total[y + i, x + j] += weight * (_sample(sources, match, i, j) + matches[y, x, -1])
            mass[y + i, x + j] += weight
    return (total / mass)[RADIUS:-RADIUS, RADIUS:-RADIUS]


@_helper
def _get(matches: Array, y: int, x: int) -> Match:
    m = matches[y, x]
    return m[0], m[1], m[2], m[3], m[4], m[5], m[6]


@_helper
def _sample(sources: Array, match: Match, i: int, j: int) -> float:
    """Read pixel (i, j) of a matched patch, bilinearly."""
    k, v, u, a, b, c, d = match
    v += MARGIN + a * (i - RADIUS) + b * (j - RADIUS)
    u += MARGIN + c * (i - RADIUS) + d * (j - RADIUS)
    down, across = v - int(v), u - int(u)
    # Unsigned indices need no check for counting from the end.
    image, top, left = sources[uint64(int(k))], uint64(int(v)), uint64(int(u))
    bottom, right = top + uint64(1), left + uint64(1)
    above = image[top, left] + across * (image[top, right] - image[top, left])
    below = image[bottom, left] + across * (image[bottom, right] - image[bottom, left])
    return above + down * (below - above)
