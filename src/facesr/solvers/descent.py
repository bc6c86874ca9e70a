"""Least squares under a constraint on each row, by descent on one row at a time."""

from collections.abc import Callable

import numpy as np

from facesr.arrays import Array, chunk_slices

# Rows go in blocks, so that most of the work is products of matrices.
BLOCK = 16


def sweep_rows(factor: Array, gram: Array, cross: Array, project: Callable[[Array], Array]) -> None:
    """Move each row of `factor` in turn to its best place for target = M factor, if M uses it.

    `gram` is M^T M, `cross` is M^T target, and `project` gives the nearest row that is allowed.
    """
    for block in chunk_slices(len(factor), BLOCK):
        rows, inner = factor[block], gram[block, block]
        left = cross[block] - gram[block] @ factor + inner @ rows
        for i in np.flatnonzero(inner.diagonal() > 1e-12):
            rows[i] = project(rows[i] + (left[i] - inner[i] @ rows) / inner[i, i])
