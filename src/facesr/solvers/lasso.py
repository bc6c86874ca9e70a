"""The exact lasso for many signals over one dictionary.

The lasso's dual is a projection onto a polytope, which Goldfarb and Idnani's active-set method
solves in finitely many steps: take an atom whose correlation with the residual exceeds the
penalty, and raise its coefficient while the active atoms' correlations stay at the penalty, until
it joins them; an active atom whose coefficient reaches zero on the way leaves. Unlike a homotopy
it may take atoms in any order, so it works on a shortlist and looks at the whole dictionary only
a few times for each signal. Duplicate and dependent atoms need no special case.

numba does not notice when a cached function's callee in another file changes, so all are here.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit, uint64

from facesr.arrays import Array

SHORTLIST = 32
# A shortlist is stale once its worst violation has fallen to this share of the first.
STALE = 0.3
# With no more atoms than this for each signal, the Gram matrix pays for itself.
ATOMS_PER_SIGNAL = 128
MAX_GRAM_BYTES = 2**30
EPS = float(np.finfo(np.float64).eps)

_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "fastmath": {"contract", "reassoc", "nsz", "nnan"},
}
_kernel = njit(cache=True, nogil=True, **_OPTIONS)
# These allocate nothing, and counting references to their arrays would cost as much as their work.
_helper = njit(_nrt=False, **_OPTIONS)  # type: ignore[call-overload]


class _State(NamedTuple):
    """One signal's active atoms, of which the first `size` count, and room to work."""

    active: Array
    values: Array
    signs: Array
    root: Array  # Lower triangular, with root^T root the inverse of the active atoms' Gram matrix.
    shortlist: Array
    listed_left: Array  # The shortlist's correlations with the residual.
    across: Array  # Products of each active atom with the shortlist.
    column: Array
    share: Array
    slope: Array
    order: Array


def lasso(atoms: Array, correlations: Array, penalty: float, gram: Array | None = None) -> Array:
    """Return, for each signal b, the code x that minimises ||b - x A||^2 / 2 + penalty ||x||_1.

    `atoms` is A, (atoms, pixels); `correlations` is b A^T, (signals, atoms), which callers often
    have more cheaply than b. Everything is in double precision: in single, which atoms enter the
    support would depend on their order. `gram` is A A^T, if the caller has it.
    """
    atoms = np.ascontiguousarray(atoms, dtype=np.float64)
    correlations = np.ascontiguousarray(correlations, dtype=np.float64)
    count = len(atoms)
    if not count:
        return correlations
    if gram is None:
        worthwhile = count <= ATOMS_PER_SIGNAL * len(correlations)
        use_gram = worthwhile and count**2 * atoms.itemsize <= MAX_GRAM_BYTES
        gram = atoms @ atoms.T if use_gram else np.empty((0, 0))
    return _solve_all(atoms, gram, correlations, float(penalty))


@_kernel
def _solve_all(atoms: Array, gram: Array, correlations: Array, penalty: float) -> Array:
    count, pixels = atoms.shape
    room = _padded(min(count, pixels) + 1)
    state = _State(
        np.zeros(room, np.int64),
        np.zeros(room),
        np.zeros(room),
        np.zeros((room, room)),
        np.zeros(SHORTLIST, np.int64),
        np.zeros(SHORTLIST),
        np.zeros((room, SHORTLIST)),
        np.zeros(room),
        np.zeros(room),
        np.zeros(SHORTLIST),
        np.arange(room),
    )
    codes = np.zeros_like(correlations)
    left = np.empty(count)
    fitted = np.empty(pixels)
    tops = np.empty(SHORTLIST)
    for signal, start in enumerate(correlations):
        size, noise = 0, 0.0
        for j in range(count):
            noise = max(noise, 16 * EPS * abs(start[j]))
        for _ in range(100 * room):
            _correlate(atoms, gram, start, state, size, fitted, left)
            # How far rounding has moved the active correlations says what is a true violation.
            drift = 0.0
            for i in range(size):
                drift = max(drift, abs(left[state.active[i]] - penalty * state.signs[i]))
            tolerance = noise + 2 * drift
            worst = _draw_shortlist(left, tops, state) - penalty
            if worst <= tolerance:
                break
            for i in range(size):
                _multiply(atoms, gram, state.active[i], state.shortlist, state.across[i])
            size = _work_off(atoms, gram, state, size, penalty, max(tolerance, STALE * worst))
        else:
            raise ArithmeticError("the lasso did not converge")
        for i in range(size):
            codes[signal, state.active[i]] = state.values[i]
    return codes


@_helper
def _correlate(
    atoms: Array, gram: Array, start: Array, state: _State, size: int, fitted: Array, left: Array
) -> None:
    """Set `left` to every atom's correlation with the residual."""
    if len(gram):
        for j in range(len(left)):
            left[j] = start[j]
        _subtract_rows(gram, state.active, state.values, size, left)
    else:
        fitted[:] = 0
        _subtract_rows(atoms, state.active, state.values, size, fitted)
        for j in range(len(left)):
            left[j] = start[j] + _dot(atoms[j], fitted)


@_helper
def _draw_shortlist(left: Array, tops: Array, state: _State) -> float:
    """List the most correlated atom from each of SHORTLIST groups; return the top correlation.

    That is nearly as good as the overall best, and needs no sorting.
    """
    count, worst = len(left), 0.0
    best = state.shortlist
    for slot in range(SHORTLIST):
        best[slot] = slot % count
        tops[slot] = abs(left[best[slot]])
    for first in range(SHORTLIST, count, SHORTLIST):
        group = left[first : first + SHORTLIST]
        for slot in range(len(group)):
            value = abs(group[slot])
            best[slot] = max(best[slot], (first + slot) * (value > tops[slot]))
            tops[slot] = max(tops[slot], value)
    for slot in range(SHORTLIST):
        state.listed_left[slot] = left[best[slot]]
        worst = max(worst, tops[slot])
    return worst


@_helper
def _work_off(
    atoms: Array, gram: Array, state: _State, size: int, penalty: float, slack: float
) -> int:
    """Activate shortlisted atoms until none exceeds the penalty by more than `slack`."""
    left, share, slope = state.listed_left, state.share, state.slope
    for _ in range(4 * SHORTLIST):
        slot, top = 0, 0.0
        for other in range(SHORTLIST):
            if abs(left[other]) > top:
                slot, top = other, abs(left[other])
        if top - penalty <= slack:
            break
        sign, value = (1.0 if left[slot] > 0 else -1.0), 0.0
        _multiply(atoms, gram, state.shortlist[slot], state.shortlist, state.across[size])
        while True:
            # The new atom is `share` of the active ones plus a part of squared length `beyond`.
            _project(state, size, slot)
            for other in range(SHORTLIST):
                slope[other] = state.across[size, other]
            _subtract_rows(state.across, state.order, share, size, slope)
            beyond = max(slope[slot], EPS * state.across[size, slot])
            independent = size < min(atoms.shape)
            step = (sign * left[slot] - penalty) / beyond if independent else 1e300
            leaver = -1
            for i in range(size):
                rate = sign * share[i] * state.signs[i]
                if rate * step > abs(state.values[i]):
                    leaver, step = i, abs(state.values[i]) / rate
            if leaver < 0 and not independent:
                raise ArithmeticError("the lasso's atoms are too nearly dependent")
            value += sign * step
            for i in range(size):
                state.values[i] -= sign * step * share[i]
            for other in range(SHORTLIST):
                left[other] -= sign * step * slope[other]
            if leaver < 0:
                break
            _deactivate(state, size, leaver)
            size -= 1
        state.active[size] = state.shortlist[slot]
        state.values[size], state.signs[size] = value, sign
        scale, row = 1 / np.sqrt(beyond), state.root[size]
        for i in range(_padded(size + 1)):
            row[i] = -scale * share[i]
        row[size] = scale
        size += 1
    return size


@_helper
def _project(state: _State, size: int, slot: int) -> None:
    """Set `share` to the least-squares code of a shortlisted atom over the active ones."""
    column, share, root = state.column, state.share, state.root
    for i in range(_padded(size + 1)):
        column[i] = share[i] = 0.0
    for i in range(size):
        column[i] = state.across[i, slot]
    for i in range(0, size, 4):
        a, b, c, d = root[i], root[i + 1], root[i + 2], root[i + 3]
        width = _padded(i + 1)
        wa = wb = wc = wd = 0.0
        for j in range(width):
            wa += a[j] * column[j]
            wb += b[j] * column[j]
            wc += c[j] * column[j]
            wd += d[j] * column[j]
        wb, wc, wd = wb * (i + 1 < size), wc * (i + 2 < size), wd * (i + 3 < size)
        for j in range(width):
            share[j] += wa * a[j] + wb * b[j] + wc * c[j] + wd * d[j]


@_helper
def _deactivate(state: _State, size: int, leaver: int) -> None:
    """Remove one active atom, rotating its column of `root` into a row that is then dropped."""
    carried, root = state.column, state.root
    for j in range(_padded(size)):
        carried[j] = root[leaver, j] if j <= leaver else 0.0
    for i in range(leaver + 1, size):
        row, above = root[i], root[i - 1]
        length = np.sqrt(carried[leaver] ** 2 + row[leaver] ** 2)
        cos, sin = carried[leaver] / length, row[leaver] / length
        for j in range(leaver):
            above[j] = cos * row[j] - sin * carried[j]
        for j in range(uint64(leaver), uint64(i)):
            above[j] = cos * row[j + uint64(1)] - sin * carried[j + uint64(1)]
        for j in range(i + 1):
            carried[j] = cos * carried[j] + sin * row[j]
        state.active[i - 1] = state.active[i]
        state.values[i - 1], state.signs[i - 1] = state.values[i], state.signs[i]
    for i in range(leaver, size):
        above, row = state.across[i], state.across[i + 1]
        for j in range(SHORTLIST):
            above[j] = row[j]


@_helper
def _multiply(atoms: Array, gram: Array, atom: int, others: Array, products: Array) -> None:
    if len(gram):
        row = gram[atom]
        for j in range(SHORTLIST):
            products[j] = row[uint64(others[j])]
    else:
        for j in range(SHORTLIST):
            products[j] = _dot(atoms[atom], atoms[others[j]])


@_helper
def _subtract_rows(matrix: Array, rows: Array, weights: Array, size: int, total: Array) -> None:
    """total -= weights @ matrix[rows], four rows at a time so that `total` is stored less often."""
    for i in range(0, size - 3, 4):
        a, b, c, d = matrix[rows[i]], matrix[rows[i + 1]], matrix[rows[i + 2]], matrix[rows[i + 3]]
        wa, wb, wc, wd = weights[i], weights[i + 1], weights[i + 2], weights[i + 3]
        for j in range(len(total)):
            total[j] -= wa * a[j] + wb * b[j] + wc * c[j] + wd * d[j]
    for i in range(size // 4 * 4, size):
        a, wa = matrix[rows[i]], weights[i]
        for j in range(len(total)):
            total[j] -= wa * a[j]


@_helper
def _dot(a: Array, b: Array) -> float:
    total = 0.0
    for j in range(len(a)):
        total += a[j] * b[j]
    return total


@_helper
def _padded(size: int) -> int:
    """Round up to whole vector registers, so that no loop ends in scalar steps."""
    return (size + 15) // 16 * 16
