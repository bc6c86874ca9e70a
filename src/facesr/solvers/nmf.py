"""Non-negative matrix factorisation, and non-negative codes over its parts."""

import numpy as np
import scipy

from facesr.arrays import Array, chunk_slices
from facesr.solvers.descent import sweep_rows

# The mixes are learnt from a sample of this many columns, and the whole parts from the mixes.
COLUMNS = 4096
LAST_SWEEPS = 30


def non_negative_parts(rows: Array, rank: int, rounds: int, random: np.random.Generator) -> Array:
    """Return (rank, columns) parts P >= 0 for which some M >= 0 makes ||rows - M P|| small.

    This is hierarchical alternating least squares (Cichocki and Phan, 2009), in single precision.
    """
    sample = rows[:, random.permutation(rows.shape[1])[:COLUMNS]].astype(np.float32)
    mixes = random.random((rank, len(rows)), np.float32)
    parts = random.random((rank, sample.shape[1]), np.float32) * (4 * sample.mean() / rank)
    for _ in range(rounds):
        _descend(parts, mixes, sample, sweeps=1)
        _descend(mixes, parts, sample.T, sweeps=3)
    parts = np.zeros((rank, rows.shape[1]), np.float32)
    for some in chunk_slices(rows.shape[1], COLUMNS):
        _descend(parts[:, some], mixes, rows[:, some].astype(np.float32), LAST_SWEEPS)
    return parts


def non_negative_codes(gram: Array, correlations: Array) -> Array:
    """Return, for each row b of `correlations`, the c >= 0 that minimises c G c / 2 - b c."""
    # A trace of ridge lets parts be zero, or depend on one another.
    root = scipy.linalg.cholesky(gram + 1e-10 * max(gram.diagonal().max(), 1) * np.eye(len(gram)))
    targets = scipy.linalg.solve_triangular(root, correlations.T, trans="T").T
    codes = [scipy.optimize.nnls(root, target, maxiter=100 * len(gram))[0] for target in targets]
    return np.reshape(codes, correlations.shape)


def _descend(factor: Array, other: Array, target: Array, sweeps: int) -> None:
    """Improve the non-negative `factor` of target = other^T factor."""
    gram, cross = other @ other.T, other @ target
    for _ in range(sweeps):
        sweep_rows(factor, gram, cross, lambda row: np.maximum(row, 0))
