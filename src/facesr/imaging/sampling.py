"""Reading a picture between its pixels."""

import math

import numpy as np

from facesr.arrays import Array
from facesr.kernels import kernel


def sample(image: Array, points: Array, step: float = 1) -> Array:
    """Read an (H, W) or (H, W, 3) image at (n, 2) points by cubic convolution, edges repeated.

    For points that lie a `step` above 1 apart, the kernel stretches as `imresize`'s does.
    """
    kind = np.uint8 if image.dtype == np.uint8 else float  # Two kinds, so two compiled kernels.
    layers = np.require(np.atleast_3d(image), kind, ["C", "W"])
    values = _sample(layers, np.require(points, float, ["C", "W"]), float(max(step, 1)))
    return values.reshape(len(points), *image.shape[2:])


@kernel(fastmath=True)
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
