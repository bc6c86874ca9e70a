"""Soft thresholding, each signal in an orthonormal basis of its own."""

import numpy as np

from facesr.arrays import Array
from facesr.kernels import kernel


@kernel(fastmath={"contract", "reassoc"})
def shrink(signals: Array, centres: Array, bases: Array, labels: Array, thresholds: Array) -> Array:
    """Return, for each signal b, the x that minimises ||b - x||^2 / 2 + t . |B (x - c)|.

    Its centre c and thresholds t are rows of arrays shaped like `signals`; B is `bases[label]`,
    whose rows are the axes.
    """
    result, difference = centres.copy(), np.empty(signals.shape[1])
    for i in range(len(signals)):
        basis, total = bases[labels[i]], result[i]
        for p in range(len(difference)):
            difference[p] = signals[i, p] - centres[i, p]
        coefficients = basis @ difference
        for a in range(len(basis)):
            excess = abs(coefficients[a]) - thresholds[i, a]
            if excess > 0:
                axis, kept = basis[a], np.copysign(excess, coefficients[a])
                for p in range(len(total)):
                    total[p] += kept * axis[p]
    return result
