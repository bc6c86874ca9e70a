"""Principal components of centred rows."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from facesr.arrays import Array, chunk_slices

OVERSAMPLING, ROWS_AT_A_TIME, FIRST_RANK = 1.25, 1024, 1024
Rows = Callable[[slice | Array], Array]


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


class Moments(NamedTuple):
    """All that a linear map from n small rows to their large partners depends on.

    `low` is (n, small pixels), each mean is one row, and `cross` is (small pixels, large pixels).
    """

    low: Array  # Centred.
    low_mean: Array
    high_mean: Array
    cross: Array  # low^T high


def pca_transfer(moments: Moments, variance: float) -> tuple[Array, Array]:
    """Return (matrix, offset) such that x @ matrix + offset is Wang and Tang's estimate.

    x is written as a mix of the small rows within their leading principal components, and the
    same mix is taken of the large rows.
    """
    strengths, axes = principal_axes(moments.low, variance)
    matrix = axes.T / strengths**2 @ (axes @ moments.cross)
    return matrix, moments.high_mean - moments.low_mean @ matrix


def leading_axes(centred: Rows, shape: tuple[int, int], variance: float) -> Array:
    """Return the axes that hold `variance` of the rows. Few are sought while few are enough."""
    rank, parts = FIRST_RANK, chunk_slices(shape[0])
    if OVERSAMPLING * rank < min(shape) and variance < 1:
        wanted = variance * sum(np.vdot(rows, rows) for rows in map(centred, parts))
        while OVERSAMPLING * rank < min(shape):
            strengths, axes = streamed_axes(centred, shape[0], rank)
            if (enough := np.cumsum(strengths**2).searchsorted(wanted, "right")) < len(axes):
                return axes[: enough + 1]
            rank *= 2
    return principal_axes(centred(slice(None)), variance)[1]


def streamed_axes(centred: Rows, count: int, rank: int) -> tuple[Array, Array]:
    """Return up to `rank` of the `principal_axes` of `count` rows, which `centred` gives in parts.

    With few rows the result is exact. With more, the axes of a sample are improved by one pass
    over all rows (Nyström's method), and memory does not grow with their number.
    """
    size = min(count, math.ceil(OVERSAMPLING * rank))
    strengths, axes = principal_axes(centred(np.linspace(0, count - 1, size).astype(int)))
    if size < count and len(axes):
        axes = axes.astype(np.float32)
        products, sketch = np.zeros((len(axes), len(axes))), np.zeros_like(axes)
        for part in chunk_slices(count, ROWS_AT_A_TIME):
            rows = centred(part).astype(np.float32)
            # Dividing by the strengths keeps `products` well conditioned.
            codes: Array = rows @ axes.T / strengths.astype(np.float32)
            products += codes.T @ codes
            sketch += codes.T @ rows
        del axes
        strengths, axes = principal_axes(np.linalg.inv(np.linalg.cholesky(products)) @ sketch)
    return strengths[:rank], axes[:rank]
