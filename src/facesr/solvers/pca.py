"""Principal components of centred rows."""

import math
from collections.abc import Callable

import numpy as np

from facesr.arrays import Array

OVERSAMPLING, ROWS_AT_A_TIME = 1.25, 1024


def principal_axes(centred: Array, variance: float = 1) -> tuple[Array, Array]:
    """Return singular values, largest first, and their unit axes as rows.

    The fewest are kept whose share of the variance is above `variance`, and none that is only
    rounding error. The smaller Gram matrix is decomposed, which is far faster than an SVD.
    """
    wide = len(centred) < centred.shape[1]
    powers, vectors = np.linalg.eigh(centred @ centred.T if wide else centred.T @ centred)
    powers, vectors = powers[::-1], vectors[:, ::-1]
    rank = np.count_nonzero(powers > 1e-12 * max(powers[0], 1))
    enough = np.count_nonzero(powers[:rank].cumsum() <= variance * powers[:rank].sum()) + 1
    kept = rank if variance == 1 else min(rank, enough)
    strengths, vectors = np.sqrt(powers[:kept]), vectors[:, :kept]
    return strengths, (vectors / strengths).T @ centred if wide else vectors.T


def pca_transfer(low: Array, high: Array, variance: float) -> tuple[Array, Array]:
    """Return (matrix, offset) such that x @ matrix + offset is Wang and Tang's estimate.

    x is written as a mix of the `low` rows within their leading principal components, and the
    same mix is taken of the `high` rows.
    """
    low_mean, high_mean = low.mean(axis=0), high.mean(axis=0)
    strengths, axes = principal_axes(low - low_mean, variance)
    mixes = (low - low_mean) @ axes.T / strengths**2
    matrix = axes.T @ (mixes.T @ high - np.outer(mixes.sum(axis=0), high_mean))
    return matrix, high_mean - low_mean @ matrix


def streamed_axes(
    centred: Callable[[slice | Array], Array], count: int, rank: int
) -> tuple[Array, Array]:
    """Return up to `rank` of the `principal_axes` of `count` rows, which `centred` gives in parts.

    With few rows the result is exact. With more, the axes of a sample are improved by one pass
    over all rows (Nyström's method), and memory does not grow with their number.
    """
    size = min(count, math.ceil(OVERSAMPLING * rank))
    strengths, axes = principal_axes(centred(np.linspace(0, count - 1, size).astype(int)))
    if size < count and len(axes):
        axes = axes.astype(np.float32)
        products, sketch = np.zeros((len(axes), len(axes))), np.zeros_like(axes)
        for first in range(0, count, ROWS_AT_A_TIME):
            rows = centred(slice(first, first + ROWS_AT_A_TIME)).astype(np.float32)
            # Dividing by the strengths keeps `products` well conditioned.
            codes: Array = rows @ axes.T / strengths.astype(np.float32)
            products += codes.T @ codes
            sketch += codes.T @ rows
        del axes
        strengths, axes = principal_axes(np.linalg.inv(np.linalg.cholesky(products)) @ sketch)
    return strengths[:rank], axes[:rank]
