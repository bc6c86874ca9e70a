"""The structural similarity of Wang, Bovik, Sheikh and Simoncelli (2004)."""

from functools import cache

import numpy as np

from facesr.arrays import Array, in_chunks
from facesr.errors import InputError

PEAK = 255
WINDOW, DEVIATION = 11, 1.5
STABILISERS = np.square([0.01 * PEAK, 0.03 * PEAK], dtype=np.float32)
PIXELS_AT_A_TIME = 40_000  # Few enough to stay in the processor's cache.
BAND = 16  # Windows in each matrix product. With more, most of the matrix would be zeros.


def ssim(faces: Array, originals: Array, region: Array | None = None) -> Array:
    """Return each (H, W) face's mean over the Gaussian windows that fit inside it, or `region`."""
    height, width = faces.shape[1:]
    if min(height, width) < WINDOW:
        raise InputError(f"SSIM needs {WINDOW} pixels each way, not faces of {width} x {height}")
    inside = np.ones((width - WINDOW + 1, height - WINDOW + 1), bool)
    if region is not None:
        inside = _window_means(~region[None], np.empty((2, region.size), np.float32)) == 0
    counted, size = inside.ravel().astype(np.float32), 1 + PIXELS_AT_A_TIME // (height * width)
    pairs = zip(in_chunks(faces, size), in_chunks(originals, size), strict=True)
    sums = np.concatenate([np.vecdot(_quarters(x, y), counted) for x, y in pairs])
    return 4 * sums.astype(float) / inside.sum()


def _quarters(x: Array, y: Array) -> Array:
    """Return a quarter of each of the (faces, windows) similarities.

    With s = x + y and d = x - y, each of SSIM's two factors is 1 - 2D / (S + D + 2c), where
    S and D are the squared means of s and d, or their variances. D is small and precise, so
    single precision is enough.
    """
    # All is done in place, as fresh memory would take as long as the arithmetic.
    scratch = np.empty((2, 4 * x.size), np.float32)
    planes = scratch[0].reshape(4, *x.shape)
    planes[2], planes[3] = x, y
    np.add(planes[2], planes[3], out=planes[0])
    np.subtract(planes[2], planes[3], out=planes[1])
    np.square(planes[:2], out=planes[2:])
    moments = _window_means(planes.reshape(-1, *x.shape[1:]), scratch).reshape(2, 2, len(x), -1)
    moments[0] *= moments[0]
    moments[1] -= moments[0]
    for (of_sum, of_difference), stabiliser in zip(moments, STABILISERS, strict=True):
        of_sum += of_difference
        of_sum += 2 * stabiliser
        of_difference /= of_sum
        of_difference -= 0.5
    return np.multiply(moments[0, 1], moments[1, 1], out=moments[0, 1])


def _window_means(planes: Array, scratch: Array) -> Array:
    """Take (n, H, W) planes to (n, W - 10, H - 10) means, by way of two flat buffers."""
    count, height, width = planes.shape
    rows, columns = height - WINDOW + 1, width - WINDOW + 1
    halfway = scratch[1, : count * width * rows].reshape(count, width, rows)
    means = scratch[0, : count * columns * rows].reshape(count, columns, rows)
    for source, target in ((planes, halfway.mT), (halfway, means)):
        for first in range(0, target.shape[1], BAND):
            strip = source[:, first : first + BAND + WINDOW - 1]
            np.matmul(_band(strip.shape[1]), strip, out=target[:, first : first + BAND])
    return means


@cache
def _band(length: int) -> Array:
    """Return a row of weights for each window that fits in `length` pixels."""
    weights = np.exp(-((np.arange(WINDOW) - WINDOW // 2) ** 2) / (2 * DEVIATION**2))
    # Unless they add up to exactly one in single precision, brightness leaks into the variances.
    weights = np.diff(np.round(2**24 * weights.cumsum() / weights.sum()), prepend=0) / 2**24
    spare = length - WINDOW
    return np.array([np.pad(weights, (i, spare - i)) for i in range(spare + 1)], np.float32)
