"""Choosing among candidates for each pixel, under a prior that prefers few, sharp edges."""

import numpy as np

from facesr.arrays import Array
from facesr.kernels import kernel

# The shape of the generalised Laplacian that differences in natural pictures follow.
EXPONENT = 0.85
MAX_SWEEPS = 5


@kernel()
def choose_at_edges(image: Array, candidates: Array, edges: Array, weight: float) -> Array:
    """Return the (H, W) `image` y with pixels at `edges` replaced by (H, W, k) `candidates`.

    The result x lowers sum (x - y)^2 + weight sum |x_i - x_j|^0.85, over pairs of the eight
    neighbours, by iterated conditional modes.
    """
    result, unsettled = image.copy(), edges.copy()
    for _ in range(MAX_SWEEPS):
        for y, x in np.argwhere(unsettled):
            box = slice(max(y - 1, 0), y + 2), slice(max(x - 1, 0), x + 2)
            around, old = result[box], result[y, x]
            best, least = old, np.inf
            for i in range(-1, candidates.shape[2]):
                value = result[y, x] = old if i < 0 else candidates[y, x, i]
                cost = (value - image[y, x]) ** 2
                for neighbour in around.flat:
                    if cost >= least:
                        break
                    cost += weight * abs(value - neighbour) ** EXPONENT
                if cost < least:
                    best, least = value, cost
            result[y, x] = best
            if best != old:
                unsettled[box] = edges[box]
            unsettled[y, x] = False
    return result
