"""The lasso by an augmented Lagrangian of its dual (Yang, Zhou, Ganesh, Sastry and Ma, 2013).

The dual keeps the residual's correlations within the penalty, and the code is the multiplier of
that constraint. A step is two products with a fixed matrix, for all signals at once.
"""

import numpy as np

from facesr.arrays import FLAT, Array

MAX_STEPS, TOLERANCE = 50_000, 1e-6
# Over-relaxation (Eckstein and Bertsekas, 1992) saves about a third of the steps.
RELAXATION = 1.7


def lagrangian_lasso(gram: Array, correlations: Array, penalty: float) -> Array:
    """Return what `lasso` does, given the atoms' Gram matrix, but only as a limit.

    Each signal stops on its own: when a step is below TOLERANCE times the penalty, or at
    MAX_STEPS.
    """
    powers, axes = np.linalg.eigh(gram)
    powers, spectra = powers.clip(0), correlations @ axes
    # Steps are fewest when the augmenting term's weight is the penalty over a typical coefficient.
    rough = (spectra / (powers + 1e-3 * powers.mean() + FLAT)) @ axes.T
    weights = penalty / np.maximum(np.abs(rough).mean(axis=1, keepdims=True), FLAT)
    damping = 1 / (1 + powers / weights)
    # The dual variable and the multiplier are the parts of a state within and beyond the penalty.
    states, pending = np.zeros(correlations.shape), np.arange(len(correlations))
    for _ in range(MAX_STEPS):
        state = states[pending]
        dual = state.clip(-penalty, penalty)
        target = ((state - 2 * dual) @ axes + spectra[pending]) * damping[pending]
        step = target @ axes.T - (state - dual)
        states[pending] += RELAXATION * step
        if not len(pending := pending[np.abs(step).max(axis=1) > TOLERANCE * penalty]):
            break
    return (states - states.clip(-penalty, penalty)) / weights
