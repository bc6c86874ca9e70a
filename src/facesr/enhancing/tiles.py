"""Upscaling a face of any shape with a model of one shape, to which positions do not matter."""

from collections.abc import Callable

import numpy as np

from facesr.arrays import Array, Shape

TILE, STEP = 24, 16  # Small pixels, in whole JPEG blocks.


def in_tiles(
    enlarge: Callable[[Array, Array], Array], pixels: Array, scale: int, hidden: Array, start: Shape
) -> Array:
    """Return the face from overlapping tiles, the first `start` pixels above and to its left."""
    colours, (height, width) = pixels.shape[2:], hidden.shape
    ends = [TILE - STEP + -(at + n) % STEP for at, n in zip(start, hidden.shape, strict=True)]
    margins = list(zip(start, ends, strict=True))
    pixels = np.pad(pixels, margins + [(0, 0)] * len(colours), "symmetric")
    hidden = np.pad(hidden, margins, "symmetric")
    # The ramps of neighbouring tiles add up to one.
    centres = (np.arange(TILE * scale) + 0.5) / scale
    ramp = np.minimum(np.minimum(centres, TILE - centres) / (TILE - STEP), 1)
    weights = np.outer(ramp, ramp).reshape(len(ramp), len(ramp), *[1] * len(colours))
    large = np.zeros((len(hidden) * scale, hidden.shape[1] * scale, *colours))
    lefts = range(0, hidden.shape[1] - TILE + 1, STEP)
    for top in range(0, len(hidden) - TILE + 1, STEP):
        tiles, masks = (
            np.array([plane[top : top + TILE, left : left + TILE] for left in lefts])
            for plane in (pixels, hidden)
        )
        masks[masks.all(axis=(1, 2))] = False  # Nothing is left of them but the smooth filling.
        for left, tile in zip(lefts, enlarge(tiles, masks), strict=True):
            large[top * scale :, left * scale :][: len(tile), : len(tile)] += weights * tile
    return large[start[0] * scale :, start[1] * scale :][: height * scale, : width * scale]
