"""Topping up a small set of training faces with mirrored and shifted copies."""

import math

import numpy as np

from facesr.arrays import Array
from facesr.imaging.resize import mirror_indices
from facesr.methods.framework.task import Pairs, Task
from facesr.methods.safeguards.capture import capture_of

# The largest shift is the greater of these. A copy that has moved by much less than a small pixel
# tells a regression on small patches nothing new.
REACH_IN_LARGE_PIXELS, REACH_IN_SMALL_PIXELS = 4, 1.5


def copies_of_each(faces: int, fewest: int) -> int:
    """Return how often each face must appear, half of the times mirrored, to make `fewest`."""
    return 2 * math.ceil(fewest / (2 * faces))


def mirrored_copies(images: Array, copies: int) -> Array:
    """Repeat each of (n, H, W) images an even number of times, and mirror every second copy.

    One face's copies stand together, so that holding out the last few holds out whole faces.
    """
    repeated = images.repeat(copies, axis=0)
    repeated[1::2] = repeated[1::2, :, ::-1]
    return repeated


def topped_up(training: Pairs, task: Task, copies: int) -> Pairs:
    """Return `copies` pairs for each: itself, its mirror image, and shifted copies of the two."""
    random = np.random.default_rng(0)
    high = mirrored_copies(training.high_as(np.float32), copies)
    reach = max(REACH_IN_LARGE_PIXELS, math.ceil(REACH_IN_SMALL_PIXELS * task.degradation.scale))
    for number, face in enumerate(high):
        if number % copies > 1:
            shifts = random.integers(-reach, reach + 1, 2)
            lines = (np.arange(n) + shift for n, shift in zip(task.shape, shifts, strict=True))
            face[:] = face[np.ix_(*map(mirror_indices, lines, task.shape))]
    low = capture_of(training, task)(high)
    low[::copies] = training.low
    return Pairs(high, low, training.region, training.capture)
