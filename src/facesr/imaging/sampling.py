"""Reading a picture between its pixels, and continuing it beyond a mask."""

import math
from collections.abc import Callable

import numpy as np
from numba import njit
from scipy import sparse
from scipy.sparse.linalg import splu

from facesr.arrays import Array


def sample(image: Array, points: Array, step: float = 1) -> Array:
    """Read an (H, W) or (H, W, 3) image at (n, 2) points by cubic convolution, edges repeated.

    For points that lie a `step` above 1 apart, the kernel stretches as `imresize`'s does.
    """
    kind = np.uint8 if image.dtype == np.uint8 else float  # Two kinds, so two compiled kernels.
    layers = np.require(np.atleast_3d(image), kind, ["C", "W"])
    values = _sample(layers, np.require(points, float, ["C", "W"]), float(max(step, 1)))
    return values.reshape(len(points), *image.shape[2:])


def continuation(inside: Array) -> Callable[[Array], Array]:
    """Return the function from the values at the pixels `inside` to a whole image.

    Each pixel outside is the mean of its neighbours, so there is no edge and no new extreme.
    """
    rows, columns = (
        sparse.eye_array(n - 1, n, k=1) - sparse.eye_array(n - 1, n) for n in inside.shape
    )
    laplacian = sparse.kronsum(columns.T @ columns, rows.T @ rows, format="csr")[~inside.ravel()]
    solver = splu(laplacian[:, ~inside.ravel()].tocsc(), permc_spec="MMD_AT_PLUS_A")
    border = -laplacian[:, inside.ravel()]

    def continued(values: Array) -> Array:
        image = np.empty(inside.shape + values.shape[1:])
        image[inside], image[~inside] = values, solver.solve(border @ values)
        return image

    return continued


@njit(cache=True, nogil=True, fastmath=True)
def _sample(image: Array, points: Array, step: float) -> Array:
    height, width, layers = image.shape
    values, taps = np.empty((len(points), layers)), math.ceil(4 * step)
    weights, at = np.empty((2, taps)), np.empty((2, taps), np.uintp)
    for i in range(len(points)):
        scale = 1.0
        for axis, length in enumerate((width, height)):
            centre, total = points[i, axis], 0.0
            first = math.floor(centre - 2 * step) + 1
            for tap in range(taps):
                t = min(abs(first + tap - centre) / step, 2.0)
                weight = (1.5 * t - 2.5) * t * t + 1 if t < 1 else (1 - t) * (t - 2) ** 2 / 2
                weights[axis, tap], at[axis, tap] = weight, min(max(first + tap, 0), length - 1)
                total += weight
            scale *= total
        for layer in range(layers):
            value = 0.0
            for down in range(taps):
                line = 0.0
                for across in range(taps):
                    line += weights[0, across] * image[at[1, down], at[0, across], layer]
                value += weights[1, down] * line
            values[i, layer] = value / scale
    return values
