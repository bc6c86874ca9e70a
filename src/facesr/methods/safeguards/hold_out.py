"""Holding out training faces to choose settings on, without being told who is who."""

import math

import numpy as np
import scipy

from facesr.arrays import as_rows, chunk_slices, unit_length
from facesr.methods.framework.task import Pairs

MOST_HELD_OUT = 200
MOST_CLUSTERED = 2000  # Clustering takes a time that grows with the square of the faces.
COMPARED_SIDE = 48  # Faces are compared on no more rows and columns than this.
LARGEST_PERSON = 20  # A cluster that is no larger may be one person's pictures.


def last_faces(training: Pairs) -> tuple[Pairs, Pairs]:
    """Split off the last sixth. One person's pictures usually stand together."""
    kept = len(training) - min(max(len(training) // 6, 1), MOST_HELD_OUT)
    return training[:kept], training[kept:]


def other_people(training: Pairs) -> tuple[Pairs, Pairs]:
    """Split off a cluster of faces that are like each other, and unlike the rest.

    If one person were on both sides, as after shuffling, the settings that were chosen would suit
    people who are known, and do worse than interpolation on strangers.
    """
    if len(training) > MOST_CLUSTERED:
        return last_faces(training)
    step = math.ceil(max(training.large.shape[1:3]) / COMPARED_SIDE)
    parts = (training[part].high * training.inside for part in chunk_slices(len(training)))
    rows = np.vstack([as_rows(faces[:, ::step, ::step]) for faces in parts])
    rows -= rows.mean(axis=0)
    rows = unit_length(rows - rows.mean(axis=1, keepdims=True))
    distances = np.sqrt((2 - 2 * rows @ rows.T).clip(0))[np.triu_indices(len(rows), 1)]
    cluster = scipy.cluster.hierarchy.to_tree(scipy.cluster.hierarchy.ward(distances))
    while cluster.count > max(len(training) // 3, LARGEST_PERSON) or cluster.count == len(training):
        cluster = min(cluster.left, cluster.right, key=lambda each: each.count)
    held = np.isin(np.arange(len(training)), cluster.pre_order())
    return training[~held], training[held].at_most(MOST_HELD_OUT)
