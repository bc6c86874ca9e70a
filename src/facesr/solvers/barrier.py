"""Basis pursuit denoising by Saunders' primal-dual barrier method, stopped as SparseLab stops it.

It aims at the lasso's solution but stops far short, after four to nine iterations, with a dense
code. Published figures rest on that, so every constant here is SparseLab's. The code is the
difference of two non-negative halves v, with slacks s, multipliers z and barrier weight mu.
"""

from collections.abc import Callable

import numpy as np
import scipy

from facesr.arrays import Array, in_chunks
from facesr.kernels import kernel

GAMMA, TOLERANCE = 1e-8, 1e-3
MIN_ITERATIONS, MAX_ITERATIONS = 4, 20
# Up to this many pixels, forming and factoring each signal's system is the faster way.
DIRECT_PIXELS = 40
BATCH = 64

_kernel = kernel(error_model="numpy", fastmath=True)
Solver = Callable[[Array, Array], Array]


def barrier_codes(atoms: Array, signals: Array, penalty: float) -> Array:
    """Return early-stopped codes x for min ||b - x A||^2 / 2 + penalty ||x||_1, as in `lasso`."""
    solve = _direct(atoms) if atoms.shape[1] <= DIRECT_PIXELS else _iterative(atoms)
    batches = in_chunks(signals, BATCH)
    return np.vstack([_iterate(atoms, batch, penalty, solve) for batch in batches])


def _iterate(atoms: Array, signals: Array, penalty: float, solve: Solver) -> Array:
    shape, v = (len(signals), 2, len(atoms)), 1 / (2 * len(atoms))
    s, z, mu = np.full(shape, max(v, 0.1)), np.ones(shape), np.full(len(signals), 0.01)
    # Residuals of the primal and dual equations and of s = v, which is the same for every atom.
    primal, dual, slack = signals.copy(), np.full(shape, penalty + GAMMA * v - 1), s[:, 0, 0] - v
    running = np.arange(len(signals))
    for iteration in range(1, MAX_ITERATIONS + 1):
        weights, right_side = _normal_terms(running, s, z, mu, dual, slack)
        dy = solve(weights, right_side @ atoms + primal[running])
        may_stop = iteration >= MIN_ITERATIONS
        running = running[_move(running, s, z, mu, primal, dual, slack, dy, dy @ atoms.T, may_stop)]
        if not len(running):
            break
    return s[:, 0] - s[:, 1]


def _direct(atoms: Array) -> Solver:
    """Return a solver of (A^T diag(w) A + I) dy = target, for each row of weights and targets."""
    pixels = atoms.shape[1]
    rows, columns = np.triu_indices(pixels)
    products, place = atoms[:, rows] * atoms[:, columns], np.empty((pixels, pixels), int)
    place[rows, columns] = place[columns, rows] = np.arange(len(rows))

    def solve(weights: Array, targets: Array) -> Array:
        systems = (weights @ products)[:, place] + np.eye(pixels)
        return np.linalg.solve(systems, targets[..., None])[..., 0]

    return solve


def _iterative(atoms: Array) -> Solver:
    """The same by conjugate gradients, in a basis in which the systems are nearly diagonal."""
    basis = np.linalg.svd(atoms, full_matrices=False)[2].T
    turned = atoms @ basis

    def solve(weights: Array, targets: Array) -> Array:
        inside = targets @ basis
        diagonal = (1 + weights @ turned**2).ravel()

        def apply(x: Array) -> Array:
            return x + ((x.reshape(inside.shape) @ turned.T * weights) @ turned).ravel()

        shape = (inside.size, inside.size)
        system = scipy.sparse.linalg.LinearOperator(shape, apply, dtype=float)
        scaling = scipy.sparse.linalg.LinearOperator(shape, lambda x: x / diagonal, dtype=float)
        solution, _ = scipy.sparse.linalg.cg(system, inside.ravel(), rtol=1e-10, M=scaling)
        return targets + (solution.reshape(inside.shape) - inside) @ basis.T

    return solve


@_kernel
def _terms(s: float, z: float, mu: float, dual: float, slack: float) -> tuple[float, float]:
    """Return h and w of the Newton step dv = h (B^T dy - w), where B stacks A and -A."""
    return s / (GAMMA * s + z), dual - (mu - s * z + z * slack) / s


@_kernel
def _normal_terms(
    running: Array, s: Array, z: Array, mu: Array, dual: Array, slack: Array
) -> tuple[Array, Array]:
    weights, right_side = np.zeros((2, len(running), s.shape[2]))
    for row, i in enumerate(running):
        for half in range(2):
            si, zi, di, sign = s[i, half], z[i, half], dual[i, half], 1.0 - 2 * half
            weight_row, right_side_row, mu_i, slack_i = (
                weights[row],
                right_side[row],
                mu[i],
                slack[i],
            )
            for j in range(len(si)):
                h, w = _terms(si[j], zi[j], mu_i, di[j], slack_i)
                weight_row[j] += h
                right_side_row[j] += sign * h * w
    return weights, right_side


@_kernel
def _move(
    running: Array,
    s: Array,
    z: Array,
    mu: Array,
    primal: Array,
    dual: Array,
    slack: Array,
    dy: Array,
    back: Array,
    may_stop: bool,
) -> Array:
    """Take each running signal's Newton step, as far as it helps; return which ones go on."""
    going = np.zeros(len(running), np.bool_)
    ds, dz = np.empty((2, 2 * s.shape[2]))
    for row, i in enumerate(running):
        si, zi, di, mu_i, slack_i = s[i].ravel(), z[i].ravel(), dual[i].ravel(), mu[i], slack[i]
        both = np.concatenate((back[row], -back[row]))
        for j in range(len(si)):
            h, w = _terms(si[j], zi[j], mu_i, di[j], slack_i)
            ds[j] = h * (both[j] - w) - slack_i
            dz[j] = (mu_i - zi[j] * (si[j] + ds[j])) / si[j]
        along_s, along_z = _longest_step(si, ds), _longest_step(zi, dz)
        before = _merit(si, zi, mu_i, primal[i], di, slack_i, ds, dz, dy[row], 0.0, 0.0)
        for attempt in range(10):
            step = min(along_s, along_z)
            after = _merit(si, zi, mu_i, primal[i], di, slack_i, ds, dz, dy[row], along_s, along_z)
            if after <= (1 - 1e-4 * step) * before:
                break
            if attempt == 0 and along_s != along_z:
                along_s = along_z = step
            else:
                along_s, along_z = along_s / 2, along_z / 2
        else:
            continue
        # The equations are linear, so their residuals follow from the step lengths.
        primal[i] = (1 - along_s) * primal[i] + (along_s - along_z) * dy[row]
        slack[i] *= 1 - along_s
        for j in range(len(si)):
            di[j] = (1 - along_z) * di[j] + GAMMA * (along_s - along_z) * (ds[j] + slack_i)
            si[j] += along_s * ds[j]
            zi[j] += along_z * dz[j]
        widest, narrowest, worst = 0.0, 1e300, max(np.abs(primal[i]).max(), slack[i])
        for j in range(len(si)):
            widest, narrowest = max(widest, si[j] * zi[j]), min(narrowest, si[j] * zi[j])
            worst = max(worst, abs(di[j]))
        going[row] = step > 1e-10 and not (may_stop and max(worst, widest) <= TOLERANCE)
        if widest < 1000 * narrowest:
            mu[i] = max(mu_i * (1 - min(step, 0.99)), 1e-4)
    return going


@_kernel
def _longest_step(values: Array, changes: Array) -> float:
    """Return 99% of the step that would bring a value to zero, but at most 1."""
    steepest = 0.99
    for j in range(len(values)):
        steepest = max(steepest, -changes[j] / values[j])
    return 0.99 / steepest


@_kernel
def _merit(
    s: Array,
    z: Array,
    mu: float,
    primal: Array,
    dual: Array,
    slack: float,
    ds: Array,
    dz: Array,
    dy: Array,
    along_s: float,
    along_z: float,
) -> float:
    """Return the length of all residuals after these steps."""
    total = np.sum(((1 - along_s) * primal + (along_s - along_z) * dy) ** 2)
    total += len(s) * ((1 - along_s) * slack) ** 2
    for j in range(len(s)):
        total += ((1 - along_z) * dual[j] + GAMMA * (along_s - along_z) * (ds[j] + slack)) ** 2
        total += (mu - (s[j] + along_s * ds[j]) * (z[j] + along_z * dz[j])) ** 2
    return np.sqrt(total)
