"""Ridge regression, over a whole dictionary or over atoms chosen for each signal."""

import numpy as np

from facesr.arrays import Array
from facesr.kernels import kernel

_kernel = kernel(error_model="numpy", fastmath={"contract", "reassoc"})


def ridge_map(low: Array, high: Array, ridge: float) -> Array:
    """Return the P that minimises ||high - low P||^2 + ridge ||P||^2, for atoms in rows."""
    return np.linalg.solve(low.T @ low + ridge * np.eye(low.shape[1]), low.T @ high)


def ridge_weights(
    atoms: Array, signals: Array, chosen: Array, penalties: Array | float, affine: bool = False
) -> Array:
    """Return, for each signal x, the w that minimises ||x - w atoms[chosen]||^2 + penalties . w^2.

    `chosen` and the result are (signals, k), and the positive `penalties` broadcast to that.
    `affine` weights sum to one. The system solved has k rows or one for each pixel, whichever
    is fewer.
    """
    freedom = np.ascontiguousarray(np.broadcast_to(1 / np.asarray(penalties), chosen.shape))
    return _weights(_dense(atoms), _dense(signals), _indices(chosen), _dense(freedom), affine)


def combine(atoms: Array, chosen: Array, weights: Array) -> Array:
    """Return weights[i] @ atoms[chosen[i]] for each i."""
    return _combine(_dense(atoms), _indices(chosen), _dense(weights))


# One layout for each argument, so that each kernel is compiled once.
def _dense(values: Array) -> Array:
    return np.require(values, np.float64, ["C", "W"])


def _indices(chosen: Array) -> Array:
    return np.require(chosen, np.int64, ["C", "W"])


@_kernel
def _weights(atoms: Array, signals: Array, chosen: Array, freedom: Array, affine: bool) -> Array:
    k, pixels = chosen.shape[1], atoms.shape[1]
    weights = np.zeros(chosen.shape)
    scaled, system = np.empty((k, pixels)), np.empty((min(k, pixels), min(k, pixels)))
    centre, target, code = np.zeros(pixels), np.empty(pixels), np.empty(k)
    for i in range(len(signals)):
        if affine:  # About this weighted mean, the constraint holds by itself.
            total = freedom[i].sum()
            centre[:] = 0
            for a in range(k):
                atom, weight = atoms[chosen[i, a]], freedom[i, a] / total
                weights[i, a] = weight
                for p in range(pixels):
                    centre[p] += weight * atom[p]
        for a in range(k):
            atom, row, root = atoms[chosen[i, a]], scaled[a], np.sqrt(freedom[i, a])
            for p in range(pixels):
                row[p] = root * (atom[p] - centre[p])
        for p in range(pixels):
            target[p] = signals[i, p] - centre[p]
        if pixels <= k:
            _solve_shifted(np.dot(scaled.T, scaled, system), target)
            np.dot(scaled, target, code)
        else:
            _solve_shifted(np.dot(scaled, scaled.T, system), np.dot(scaled, target, code))
        for a in range(k):
            weights[i, a] += np.sqrt(freedom[i, a]) * code[a]
    return weights


@_kernel
def _solve_shifted(system: Array, target: Array) -> None:
    """Overwrite `target` with (system + I)^-1 target, by Cholesky's method."""
    size = len(target)
    for i in range(size):
        pivot, solved = system[i, i] + 1, target[i]
        for p in range(i):
            pivot -= system[i, p] ** 2
            solved -= system[i, p] * target[p]
        scale = system[i, i] = 1 / np.sqrt(max(pivot, 1.0))  # Only rounding takes it below 1.
        target[i] = solved * scale
        for j in range(i + 1, size):
            entry = system[j, i]
            for p in range(i):
                entry -= system[j, p] * system[i, p]
            system[j, i] = entry * scale
    for i in range(size - 1, -1, -1):
        solved = target[i] = target[i] * system[i, i]
        for p in range(i):
            target[p] -= system[i, p] * solved


@_kernel
def _combine(atoms: Array, chosen: Array, weights: Array) -> Array:
    k = chosen.shape[1]
    result = np.zeros((len(chosen), atoms.shape[1]))
    for i in range(len(chosen)):
        total, rows, w = result[i], chosen[i], weights[i]
        for j in range(0, k - 3, 4):  # Four at a time, so that `total` is stored less often.
            a, b, c, d = atoms[rows[j]], atoms[rows[j + 1]], atoms[rows[j + 2]], atoms[rows[j + 3]]
            wa, wb, wc, wd = w[j], w[j + 1], w[j + 2], w[j + 3]
            for p in range(len(total)):
                total[p] += wa * a[p] + wb * b[p] + wc * c[p] + wd * d[p]
        for j in range(k // 4 * 4, k):
            a, wa = atoms[rows[j]], w[j]
            for p in range(len(total)):
                total[p] += wa * a[p]
    return result
