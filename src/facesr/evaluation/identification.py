"""Closed-set identification and verification, as scores for each probe."""

import numpy as np

from facesr.arrays import Array, Arrays, chunk_slices, chunkwise
from facesr.errors import InputError

# Distances are sorted a part at a time, within the processor's cache. Every genuine distance is
# looked up in each part, so their number is bounded.
PAIRS, MOST_PARTS = 100_000, 24


def identification_scores(distances: Array, probes: Array, gallery: Array) -> Arrays:
    """Score (probes, gallery) distances, given the subjects of the probes and of the gallery.

    A person's distance is that of their nearest picture. `rank` is the place of the right person,
    with ties counted against the probe. The mean of `auc` is the area under the ROC curve of all
    genuine against all impostor distances.
    """
    if not np.isfinite(distances).all():  # No impostor is nearer than NaN, so it would rank first.
        raise InputError("the recogniser gave descriptors that are NaN or infinite")
    if not np.isin(probes, gallery).all():
        raise InputError("a probe whose subject is not in the gallery has no rank")
    order = np.argsort(gallery, kind="stable")
    people, firsts = np.unique(gallery[order], return_index=True)
    mate = people.searchsorted(probes)
    if len(people) < len(gallery):
        distances = chunkwise(lambda d: np.minimum.reduceat(d[:, order], firsts, 1), distances)
    else:
        mate = order[mate]
    genuine, rivals = distances[np.arange(len(probes)), mate], len(people) - 1
    ascending = np.argsort(genuine)
    ordered = genuine[ascending]
    rank, beaten, beating = np.zeros(len(probes), int), *np.zeros((2, len(probes)))
    for part in _parts(distances):
        some = distances[part]
        rank[part] = np.sum(some <= genuine[part, None], axis=1)
        impostor = some[mate[part, None] != np.arange(len(people))]
        below_genuine, below_impostor = _counts_below(ordered, impostor)
        beaten[ascending] += below_genuine
        beating[part] = below_impostor.reshape(-1, rivals).sum(axis=1)
    # A probe moves the area through its genuine distance and through its impostor distances.
    # Crediting both (DeLong's components) lets a bootstrap of the mean give the area's interval.
    return {"rank": rank, "auc": (beating - beaten + beaten.mean()) / (len(probes) * rivals)}


def roc_curve(distances: Array, probes: Array, gallery: Array) -> Arrays:
    """Return the corners of the curve of verifications against false accepts, over all pairs."""
    pairs = [(distances[part], probes[part, None] == gallery) for part in _parts(distances)]
    genuine = np.sort(np.concatenate([some[its] for some, its in pairs]))
    accepted = sum(np.sort(some[~its]).searchsorted(genuine, "right") for some, its in pairs)
    return {
        "false_accepts": np.divide(accepted, distances.size - len(genuine)),
        "verified": genuine.searchsorted(genuine, "right") / len(genuine),
    }


def _parts(distances: Array) -> list[slice]:
    probes, gallery = distances.shape
    return chunk_slices(probes, max(PAIRS // gallery, probes // MOST_PARTS) + 1)


def _counts_below(ordered: Array, others: Array) -> tuple[Array, Array]:
    """Return how many of either array lie below each value of the other, with ties as halves."""
    ascending = np.argsort(others)
    rising = others[ascending]
    places = np.array([rising.searchsorted(ordered, side) for side in ("left", "right")])
    below = np.empty(len(others))
    below[ascending] = np.bincount(places.ravel(), minlength=len(others) + 1)[:-1].cumsum() / 2
    return places.mean(axis=0), below
