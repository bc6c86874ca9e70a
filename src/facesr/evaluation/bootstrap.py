"""Means with 95% intervals from resampling subjects, since one person's faces are alike."""

from functools import lru_cache

import numpy as np

from facesr.arrays import Array

RESAMPLES = 2000


def mean_with_interval(scores: Array, subjects: Array) -> Array:
    """Return the (3, columns) means, lower and upper bounds of (faces, columns) scores.

    The draws depend only on the number of subjects, so every table gives the same interval.
    For a paired comparison, pass the differences.
    """
    _, person, faces = np.unique(subjects, return_inverse=True, return_counts=True)
    totals = np.array([faces, *(np.bincount(person, column) for column in scores.T)])
    drawn = totals @ _draws(len(faces)).T
    return np.array(
        [scores.mean(axis=0), *np.percentile(drawn[1:] / drawn[0], [2.5, 97.5], axis=1)]
    )


@lru_cache(maxsize=4)
def _draws(people: int) -> Array:
    """Return how often each person is drawn in each resample."""
    chances = np.full(people, 1 / people)
    return np.random.default_rng(0).multinomial(people, chances, RESAMPLES).astype(float)
