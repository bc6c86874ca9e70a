"""Grain, which stands in for the fine texture that a least-error estimate averages away."""

import numpy as np
import scipy

from facesr.arrays import Array
from facesr.methods.ours.fidelity import Spectrum

STRENGTH = 0.3  # The grain's deviation, over that of the added detail around it.
AROUND = 0.6  # In small pixels.


def with_texture(faces: Array, spectrum: Spectrum, scale: float, amount: float) -> Array:
    """Add grain where the faces have detail. Shrinking removes it, so it contradicts no input."""

    def unseen(images: Array) -> Array:
        return images - spectrum.to_large(spectrum.of_large(images))

    detail = np.sqrt(scipy.ndimage.gaussian_filter(unseen(faces) ** 2, AROUND * scale, axes=(1, 2)))
    grain = np.random.default_rng(0).normal(size=faces.shape[1:])
    return faces + amount * STRENGTH * unseen(grain * detail)
