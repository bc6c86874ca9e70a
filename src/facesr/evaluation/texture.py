"""Histograms of uniform local binary patterns, with the conventions of the Oulu implementation."""

import math
from functools import cache, reduce

import numpy as np

from facesr.arrays import Array, in_chunks
from facesr.errors import InputError

NEIGHBOURS, BINS = 8, 59
PIXELS_AT_A_TIME = 30_000  # Few enough to stay in the processor's cache.


def lbp_histograms(grey: Array, radius: int = 2, grid: int = 7) -> Array:
    """Return, for each face, the counts of each pattern in each of `grid` by `grid` cells."""
    if min(grey.shape[1:]) <= 2 * radius:
        raise InputError(f"radius={radius} is too wide for faces of {grey.shape[1:]} pixels")
    rows, columns = (np.arange(n - 2 * radius) * grid // (n - 2 * radius) for n in grey.shape[1:])
    offsets, bins = (rows[:, None] * grid + columns) * BINS, _bins()
    counts = np.empty((len(grey), grid * grid * BINS), np.float32)
    chunks = in_chunks(grey, 1 + PIXELS_AT_A_TIME // math.prod(grey.shape[1:]))
    for i, codes in enumerate(face for chunk in chunks for face in lbp_codes(chunk, radius)):
        counts[i] = np.bincount((bins.take(codes) + offsets).ravel(), minlength=counts.shape[1])
    return counts


def lbp_codes(grey: Array, radius: int) -> Array:
    """Return the code of each pixel of (n, H, W) faces, except on a rim of `radius` pixels."""
    # In one long row a neighbour is a plain slice, which is fastest. Only the rim wraps round.
    pixels, width = np.ravel(grey).astype(float, copy=False), grey.shape[2]
    start = radius * (width + 1)
    stop = len(pixels) - start
    # The four diagonal neighbours share their weights.
    weights = {weight for taps in _ring(radius) for *_, weight in taps}
    weighted = {weight: pixels if weight == 1 else weight * pixels for weight in weights}
    # The Oulu code rounds each neighbour to four decimals before it compares.
    threshold = pixels[start:stop] - 5e-5
    codes = np.zeros(len(pixels), np.uint8)
    for bit, taps in enumerate(_ring(radius)):
        terms = (weighted[w][start + y * width + x : stop + y * width + x] for y, x, w in taps)
        codes[start:stop] |= (reduce(np.add, terms) >= threshold).view(np.uint8) * (1 << bit)
    return codes.reshape(grey.shape)[:, radius:-radius, radius:-radius]


@cache
def _ring(radius: int) -> list[list[tuple[int, int, float]]]:
    """Return, for each neighbour, the (down, right, weight) of the pixels that it lies between."""
    ring = []
    for angle in (2 * math.pi * bit / NEIGHBOURS for bit in range(NEIGHBOURS)):
        y, x = round(-radius * math.sin(angle), 12), round(radius * math.cos(angle), 12)
        ring.append(
            [
                (down, right, (1 - abs(y - down)) * (1 - abs(x - right)))
                for down in {math.floor(y), math.ceil(y)}
                for right in {math.floor(x), math.ceil(x)}
            ]
        )
    return ring


def _bins() -> Array:
    """Give each code with at most two circular transitions a bin; the others share the last."""
    codes = np.arange(256)
    uniform = np.bitwise_count(codes ^ (codes >> 1 | (codes & 1) << 7)) <= 2
    return np.where(uniform, uniform.cumsum() - 1, BINS - 1)
