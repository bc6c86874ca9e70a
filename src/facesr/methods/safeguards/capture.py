"""How the small training faces were made, as far as the pairs themselves show it."""

from collections.abc import Callable
from zlib import crc32

import numpy as np

from facesr.arrays import Array, chunkwise, to_bytes
from facesr.imaging.resize import resample
from facesr.methods.framework.task import Pairs, Task

ROUNDING_ERROR = 0.5  # Grey levels, RMS.
MOST_FACES, ROUNDS = 100, 30
# What the task's own weights count for against the faces, as a variance in grey levels.
STIFFNESS = 1000


def capture_of(training: Pairs, task: Task) -> Callable[[Array], Array]:
    """Return the pairs' way to make small faces from (n, H, W) large ones, or an imitation.

    The imitation shrinks as the pairs were shrunk, and adds the noise of a pair drawn at random.
    """
    if training.capture:
        return training.capture
    matrices, pairs = shrinking_matrices(training, task), training.at_most(MOST_FACES)
    noises = pairs.low - resample(pairs.high, *matrices)

    def imitation(high: Array) -> Array:
        low = chunkwise(lambda faces: resample(faces, *matrices), high)
        for face in low:
            # Seeded by the face, so that training which is resumed draws the same noise.
            random = np.random.default_rng(crc32(to_bytes(face).tobytes()))
            # Moved about, or a fit could learn the few patterns of noise at a place by heart.
            face += np.roll(random.choice(noises), random.integers(task.low_shape), axis=(0, 1))
        return low.clip(0, 255)

    return imitation


def shrinking_matrices(training: Pairs, task: Task) -> tuple[Array, Array]:
    """Return (h, H) `rows` and (w, W) `columns` such that low is about rows @ high @ columns.T.

    They are the task's own, unless others halve the error on faces that they were not fitted to,
    as when the user made the small faces with another kernel, or on another grid.
    """
    stated = task.degradation.matrix(task.shape[0]), task.degradation.matrix(task.shape[1])
    pairs = training.at_most(MOST_FACES)
    stated_error = _error(pairs[1::2], stated) if len(pairs) > 1 else 0
    if stated_error < ROUNDING_ERROR:
        return stated
    if _error(pairs[1::2], _fitted(pairs[::2], stated)) > stated_error / np.sqrt(2):
        return stated
    return _fitted(pairs, stated)


def _error(pairs: Pairs, matrices: tuple[Array, Array]) -> float:
    return np.sqrt(np.mean((resample(pairs.high, *matrices).clip(0, 255) - pairs.low) ** 2))


def _fitted(pairs: Pairs, stated: tuple[Array, Array]) -> tuple[Array, Array]:
    """Alternating least squares, each matrix being a regression once the other is fixed."""
    rows, columns = stated
    for _ in range(ROUNDS):
        rows = _regress(
            (pairs.high @ columns.T).swapaxes(1, 2), pairs.low.swapaxes(1, 2), stated[0]
        )
        columns = _regress(rows @ pairs.high, pairs.low, stated[1])
    return rows, columns


def _regress(large: Array, small: Array, prior: Array) -> Array:
    """Return the matrix near `prior` that best turns each line of `large` into that of `small`."""
    large, small = (each.reshape(-1, each.shape[-1]) for each in (large, small))
    system = large.T @ large + STIFFNESS * np.eye(large.shape[1])
    return prior + np.linalg.solve(system, large.T @ (small - large @ prior.T)).T
