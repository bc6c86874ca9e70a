"""Matching by angle, and the whitened principal components that make it Mahalanobis's cosine."""

import numpy as np

from facesr.arrays import Array, Arrays, chunkwise, unit_length
from facesr.errors import InputError
from facesr.solvers.pca import principal_axes


def fit_whitening(features: Array, components: int) -> Arrays:
    """Return what `whiten` needs to keep at most `components` components of rows like these."""
    if not np.any(features != features[:1]):
        raise InputError("the recogniser needs at least two different faces to learn from")
    mean = features.mean(axis=0, dtype=np.float64)
    strengths, axes = principal_axes(features - mean)
    whitening = axes[:components].T / strengths[:components]
    return {"mean": mean.astype(np.float32), "whitening": whitening.astype(np.float32)}


def whiten(arrays: Arrays, features: Array) -> Array:
    return (features - arrays["mean"]) @ arrays["whitening"]


def cosine_distances(probes: Array, gallery: Array) -> Array:
    """Return one minus the cosine for each pair of rows, and 1 for a row of zeros."""
    known = unit_length(gallery.astype(np.float64)).T
    return chunkwise(lambda some: 1 - unit_length(some.astype(np.float64)) @ known, probes)
