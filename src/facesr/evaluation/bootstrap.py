"""Means with 95% intervals from resampling subjects, since one person's faces are alike."""

from functools import lru_cache

import numpy as np

from facesr.arrays import Array, in_chunks

RESAMPLES = 2000
# A "95%" interval from resampling holds the true mean 89% of the time with this many people, 84%
# with five, and half of the time with two.
FEWEST_PEOPLE = 8


def mean_with_interval(scores: Array, subjects: Array) -> Array:
    """Return the (3, columns) means, lower and upper bounds of (faces, columns) scores.

    The draws depend only on the number of subjects, so every table gives the same interval.
    For a paired comparison, pass the differences. With too few people the bounds are NaN.
    """
    _, person, faces = np.unique(subjects, return_inverse=True, return_counts=True)
    if len(faces) < FEWEST_PEOPLE:
        return np.array([scores.mean(axis=0), *np.full((2, scores.shape[1]), np.nan)])
    totals = np.array([faces, *(np.bincount(person, column) for column in scores.T)])
    drawn = totals @ _draws(len(faces)).T
    return np.array(
        [scores.mean(axis=0), *np.percentile(drawn[1:] / drawn[0], [2.5, 97.5], axis=1)]
    )


@lru_cache(maxsize=4)
def _draws(people: int) -> Array:
    """Return how often each person is drawn in each resample."""
    chances, random = np.full(people, 1 / people), np.random.default_rng(0)
    draws = np.empty((RESAMPLES, people))
    for some in in_chunks(draws, 16):  # All at once would need as much memory again.
        some[:] = random.multinomial(people, chances, len(some))
    return draws
