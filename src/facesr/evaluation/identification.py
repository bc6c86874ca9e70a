"""Closed-set identification and verification, as scores for each probe."""

import numpy as np

from facesr.arrays import Array, Arrays
from facesr.errors import InputError


def identification_scores(distances: Array, probes: Array, gallery: Array) -> Arrays:
    """Score (probes, gallery) distances, given the subjects of the probes and of the gallery.

    `rank` is the place of the right person, with ties counted against the probe. The mean of
    `auc` is the area under the ROC curve of all genuine against all impostor distances.
    """
    if not np.isfinite(distances).all():  # No impostor is nearer than NaN, so it would rank first.
        raise InputError("the recogniser gave descriptors that are NaN or infinite")
    order = np.argsort(gallery, kind="stable")
    people, firsts = np.unique(gallery[order], return_index=True)
    distances = np.minimum.reduceat(distances[:, order], firsts, axis=1)
    same = probes[:, None] == people
    genuine, impostor = distances[same], distances[~same].reshape(len(probes), -1)
    impostor.sort()  # Values in order are far quicker to look up.
    rank = 1 + np.sum(impostor <= genuine[:, None], axis=1)
    # A probe moves the area through its genuine distance and through its impostor distances.
    # Crediting both (DeLong's components) lets a bootstrap of the mean give the area's interval.
    as_genuine = 1 - _share_below(impostor, genuine)
    as_impostor = _share_below(genuine, impostor).mean(axis=1)
    return {"rank": rank, "auc": as_genuine + as_impostor - as_genuine.mean()}


def roc_curve(distances: Array, probes: Array, gallery: Array) -> Arrays:
    """Return the corners of the curve of verifications against false accepts, over all pairs."""
    same = probes[:, None] == gallery
    genuine, impostor = np.sort(distances[same]), np.sort(distances[~same])
    return {
        "false_accepts": impostor.searchsorted(genuine, "right") / len(impostor),
        "verified": genuine.searchsorted(genuine, "right") / len(genuine),
    }


def _share_below(population: Array, values: Array) -> Array:
    """Return the share of `population` below each value, with ties counted as half."""
    ordered = np.sort(population, axis=None)
    return (ordered.searchsorted(values) + ordered.searchsorted(values, "right")) / 2 / ordered.size
