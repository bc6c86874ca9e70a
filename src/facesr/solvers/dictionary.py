"""Dictionary learning for the lasso, from a stream of batches."""

from collections.abc import Iterable

import numpy as np
import scipy

from facesr.arrays import Array, unit_length
from facesr.solvers.descent import sweep_rows
from facesr.solvers.lasso import lasso

# Batch t discounts the past by (1 - 1/t) to this power, since old codes came from worse atoms.
FORGETTING = 8


def learn_dictionary(atoms: Array, batches: Iterable[Array], penalty: float) -> Array:
    """Return `atoms` improved, to lower the mean of ||b - x A||^2 / 2 + penalty ||x||_1.

    Atoms are rows no longer than 1, and so are best started as unit-length signals. This is online
    learning (Mairal, Bach, Ponce and Sapiro, 2010): each batch of signals b is coded once, and
    leaves only two sums behind, so memory does not grow with their number.
    """
    atoms = atoms.astype(np.float64)
    code_products, signal_products = np.zeros((len(atoms), len(atoms))), np.zeros(atoms.shape)
    for seen, signals in enumerate(batches):
        codes = scipy.sparse.csr_array(lasso(atoms, signals @ atoms.T, penalty))
        kept = (seen / (seen + 1)) ** FORGETTING
        code_products = kept * code_products + (codes.T @ codes).toarray()
        signal_products = kept * signal_products + codes.T @ signals
        sweep_rows(atoms, code_products, signal_products, lambda row: unit_length(row, shortest=1))
    return atoms
