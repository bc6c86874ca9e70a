"""Sparse kernel ridge regression (Kim and Kwon, 2010).

An output y is modelled as g k(x, B) A: its known gain g, times the Gaussian kernel between its
input x and a few basis points B, times coefficients. The cost is the squared error plus
ridge ||g||^2 tr(A^T k(B, B) A). Inputs are scaled so that the kernel is exp(-||x - b||^2).
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import scipy

from facesr.arrays import Array
from facesr.solvers.neighbours import squared_distances

# Matching pursuit chooses among this many inputs for each basis point.
CHOICE = 3
# Added to the penalty's diagonal, so that basis points may coincide.
JITTER = 1e-11


class RegressionData(NamedTuple):
    """What a regression is fitted to: (n, d) inputs, (n, 1) gains and (n, outputs) outputs."""

    inputs: Array
    gains: Array
    outputs: Array


def responses(inputs: Array, gains: Array | float, basis: Array) -> Array:
    """Return g k(x, B), of shape (inputs, basis points)."""
    values = squared_distances(inputs, basis)
    np.exp(np.negative(values, out=values), out=values)
    values *= gains
    return values


def fit_coefficients(batches: Iterable[RegressionData], basis: Array, ridge: float) -> Array:
    """Return the best A for this basis. Memory does not grow with the number of batches."""
    gram = cross = mass = 0
    for inputs, gains, outputs in batches:
        design = responses(inputs, gains, basis)
        gram, cross = gram + design.T @ design, cross + design.T @ outputs
        mass += (gains**2).sum()
    return scipy.linalg.solve(gram + mass * _penalty(basis, ridge), cross, assume_a="pos")


def pursue_basis(examples: RegressionData, size: int, ridge: float) -> Array:
    """Choose `size` of the first inputs, each time the one that lowers the least cost most."""
    pool = examples.inputs[: CHOICE * size]
    design, mass = responses(examples.inputs, examples.gains, pool), (examples.gains**2).sum()
    gram, cross = design.T @ design + mass * _penalty(pool, ridge), design.T @ examples.outputs
    # A Cholesky factorisation, pivoted by gain, takes the chosen points out of all the others.
    left, root = gram.diagonal().copy(), np.zeros((min(size, len(pool)), len(pool)))
    chosen = []
    for row in root:
        best = np.argmax((cross**2).sum(axis=1) / left - np.isinf(left))
        row[:] = (gram[best] - root[:, best] @ root) / np.sqrt(left[best])
        cross -= np.outer(row, cross[best] / np.sqrt(left[best]))
        left = np.maximum(left - row**2, JITTER * mass)
        left[best] = np.inf
        chosen.append(best)
    return pool[chosen]


def refine_basis(examples: RegressionData, basis: Array, ridge: float, steps: int) -> Array:
    """Move the basis points downhill, by `steps` steps of L-BFGS."""

    def flat_cost(points: Array) -> tuple[float, Array]:
        cost, gradient = least_cost(examples, points.reshape(basis.shape), ridge)
        return cost, gradient.ravel()

    if not steps:
        return basis
    result = scipy.optimize.minimize(
        flat_cost, basis.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": steps}
    )
    return result.x.reshape(basis.shape)


def least_cost(examples: RegressionData, basis: Array, ridge: float) -> tuple[float, Array]:
    """Return the cost with the best coefficients, and its gradient in the basis points."""
    inputs, gains, outputs = examples
    design, penalty = responses(inputs, gains, basis), (gains**2).sum() * _penalty(basis, ridge)
    coefficients = scipy.linalg.solve(
        design.T @ design + penalty, design.T @ outputs, assume_a="pos"
    )
    errors = design @ coefficients - outputs
    design *= errors @ coefficients.T
    penalty *= coefficients @ coefficients.T
    attraction = design.T @ inputs + penalty @ basis
    gradient = 4 * (attraction - (design.sum(axis=0) + penalty.sum(axis=0))[:, None] * basis)
    return (errors**2).sum() + penalty.sum(), gradient


def _penalty(basis: Array, ridge: float) -> Array:
    return ridge * responses(basis, 1, basis) + JITTER * np.eye(len(basis))
