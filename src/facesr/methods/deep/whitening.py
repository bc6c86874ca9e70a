"""A first layer that sees uncorrelated pixels learns far faster."""

import numpy as np

from facesr.arrays import Array

# Whitening does not amplify patterns whose variance is below this share of the strongest's.
WHITENING_FLOOR = 1e-6
WHITENING_FACES = 64  # Whole ones, which have enough patches to learn it from.


def whitening(patches: Array) -> Array:
    """Return the symmetric matrix that makes the pixels of (pixels, n) patches uncorrelated."""
    patches = patches.astype(np.float64)
    variances, patterns = np.linalg.eigh(patches @ patches.T / patches.shape[1])
    return patterns / np.sqrt(variances + WHITENING_FLOOR * max(variances[-1], 1)) @ patterns.T
