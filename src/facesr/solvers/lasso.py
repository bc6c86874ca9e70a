"""The exact lasso for many signals over one dictionary.

The lasso's dual is a projection onto a polytope, which Goldfarb and Idnani's active-set method
solves in finitely many steps: take an atom whose correlation with the residual exceeds the
penalty, and raise its coefficient while the active atoms' correlations stay at the penalty, until
it joins them; an active atom whose coefficient reaches zero on the way leaves. Unlike a homotopy
it may take atoms in any order, so it works on a shortlist and looks at the whole dictionary only
a few times for each signal. Duplicate and dependent atoms need no special case.

With the atoms' Gram matrix, signals are solved in turn. That matrix grows with the square of the
dictionary, so a large one, or a few signals, go without it: signals then advance in step, and one
product of matrices looks at the dictionary for all of them.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import uint64

from facesr.arrays import Array
from facesr.kernels import jit, kernel

SHORTLIST = 32
# A shortlist is stale once its worst violation has fallen to this share of the first. Without a
# Gram matrix a new one costs more, so it is used for longer.
STALE, STALE_IN_STEP = 0.3, 0.01
MAX_GRAM_ATOMS = 6000  # 288 MB.
# At most this many signals advance in step, and their states take at most this many bytes.
IN_STEP, STATE_BYTES = 128, 2**30
MAX_ROUNDS_PER_ATOM = 100
EPS, SINGLE_EPS = (float(np.finfo(kind).eps) for kind in (np.float64, np.float32))

_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "fastmath": {"contract", "reassoc", "nsz", "nnan"},
}
_kernel = kernel(**_OPTIONS)
# These allocate nothing, and counting references to their arrays would cost as much as their work.
_helper = jit(_nrt=False, **_OPTIONS)


class _State(NamedTuple):
    """One signal's active atoms, of which the first `size` count, and room to work."""

    active: Array
    values: Array
    signs: Array
    root: Array  # Lower triangular, with root^T root the inverse of the active atoms' Gram matrix.
    shortlist: Array
    listed_left: Array  # The shortlist's correlations with the residual.
    across: Array  # Products of each active atom with the shortlist.
    among: Array  # Products of the shortlist with itself, where there is no Gram matrix.
    column: Array
    share: Array
    slope: Array
    order: Array


def lasso(atoms: Array, correlations: Array, penalty: float, gram: Array | None = None) -> Array:
    """Return, for each signal b, the code x that minimises ||b - x A||^2 / 2 + penalty ||x||_1.

    `atoms` is A, (atoms, pixels); `correlations` is b A^T, (signals, atoms), which callers often
    have more cheaply than b. Every decision is in double precision: in single, which atoms enter
    the support would depend on their order. `gram` is A A^T, if the caller has it.
    """
    atoms = np.ascontiguousarray(atoms, dtype=np.float64)
    correlations = np.ascontiguousarray(correlations, dtype=np.float64)
    if not correlations.size:
        return correlations
    if gram is None and _gram_pays(*correlations.shape):
        gram = atoms @ atoms.T
    if gram is None:
        return _solve_in_step(atoms, atoms.astype(np.float32), correlations, float(penalty))
    return _solve_in_turn(gram, min(atoms.shape), correlations, float(penalty))


def _gram_pays(signals: int, count: int) -> bool:
    """Weigh the matrix's entries against what each signal loses without it, as measured."""
    return count <= MAX_GRAM_ATOMS and count**2 <= signals * 16 * (count + 5000)


@_kernel
def _solve_in_turn(gram: Array, rank: int, correlations: Array, penalty: float) -> Array:
    state, codes, left = _new_state(rank), np.zeros_like(correlations), np.empty(len(gram))
    for signal, start in enumerate(correlations):
        size, noise = 0, _noise(start)
        for _ in range(MAX_ROUNDS_PER_ATOM * len(state.root)):
            for j in range(len(left)):
                left[j] = start[j]
            _subtract_rows(gram, state.active, state.values, size, left)
            _draw_shortlist(left, state, size)
            slack = _slack(left, state, size, penalty, noise, STALE)
            if slack < 0:
                break
            for i in range(size):
                _look_up(gram[state.active[i]], state.shortlist, state.across[i])
            size = _work_off(gram, rank, state, size, penalty, slack)
        else:
            raise ArithmeticError("the lasso did not converge")
        for i in range(size):
            codes[signal, state.active[i]] = state.values[i]
    return codes


@_kernel
def _solve_in_step(atoms: Array, single: Array, correlations: Array, penalty: float) -> Array:
    """`single` is the atoms in single precision, which is enough for any not near the penalty."""
    (count, pixels), rank = atoms.shape, min(atoms.shape)
    width = min(len(correlations), IN_STEP, STATE_BYTES // (8 * rank**2 + 1) + 1)
    states = [_new_state(rank) for _ in range(width)]
    codes, left, no_gram = np.zeros_like(correlations), np.empty(count), np.empty((0, 0))
    gathered, rough = np.empty((rank + SHORTLIST, pixels)), np.empty((width, count), np.float32)
    # The most that single precision can be wrong by, in a product with a vector of unit length.
    doubt = (pixels + 2) * SINGLE_EPS * np.sqrt(max([_dot(atom, atom) for atom in atoms]))
    for first in range(0, len(correlations), width):
        starts = correlations[first : first + width]
        noises, sizes = [_noise(start) for start in starts], np.zeros(width, np.int64)
        # These are the negatives of the signals' approximations, x A.
        taken, running = np.zeros((width, pixels)), np.arange(len(starts))
        rough[:] = 0
        for _ in range(MAX_ROUNDS_PER_ATOM * len(states[0].root)):
            going = np.zeros(len(running), np.bool_)
            for row, i in enumerate(running):
                state, size, start = states[i], sizes[i], starts[i]
                for j in range(count):
                    left[j] = start[j] + rough[row, j]
                _draw_from_rough(atoms, start, taken[i], left, state, size, penalty, doubt)
                slack = _slack(left, state, size, penalty, noises[i], STALE_IN_STEP)
                if slack < 0:
                    for j in range(size):
                        codes[first + i, state.active[j]] = state.values[j]
                    continue
                _multiply_shortlist(atoms, state, size, gathered)
                sizes[i] = _work_off(no_gram, rank, state, size, penalty, slack)
                going[row], taken[i] = True, 0
                _subtract_rows(atoms, state.active, state.values, sizes[i], taken[i])
            running = running[going]
            if not len(running):
                break
            if len(running) == 1:  # Twice as fast as a matrix of one row.
                np.dot(single, taken[running[0]].astype(np.float32), rough[0])
            else:
                np.dot(taken[running].astype(np.float32), single.T, rough[: len(running)])
        else:
            raise ArithmeticError("the lasso did not converge")
    return codes


@_kernel
def _new_state(rank: int) -> _State:
    room = _padded(rank + 1)
    return _State(
        active=np.zeros(room, np.int64),
        values=np.zeros(room),
        signs=np.zeros(room),
        root=np.empty((room, room)),
        shortlist=np.zeros(SHORTLIST, np.int64),
        listed_left=np.zeros(SHORTLIST),
        across=np.empty((room, SHORTLIST)),
        among=np.empty((SHORTLIST, SHORTLIST)),
        column=np.zeros(room),
        share=np.zeros(room),
        slope=np.zeros(SHORTLIST),
        order=np.arange(room),
    )


@_helper
def _noise(start: Array) -> float:
    """Return the rounding error to expect in correlations that start as these."""
    top = 0.0
    for j in range(len(start)):
        top = max(top, abs(start[j]))
    return 16 * EPS * top


@_helper
def _draw_from_rough(
    atoms: Array,
    start: Array,
    taken: Array,
    left: Array,
    state: _State,
    size: int,
    penalty: float,
    doubt: float,
) -> None:
    """Draw a shortlist, making exact its correlations and all others that are near the penalty."""
    margin = doubt * np.sqrt(_dot(taken, taken))
    for j in range(len(left)):
        if abs(abs(left[j]) - penalty) < margin:
            left[j] = start[j] + _dot(atoms[j], taken)
    _draw_shortlist(left, state, size)
    for slot in range(SHORTLIST):
        atom = state.shortlist[slot]
        state.listed_left[slot] = start[atom] + _dot(atoms[atom], taken)


@_kernel
def _multiply_shortlist(atoms: Array, state: _State, size: int, gathered: Array) -> None:
    """Set `among` and `across` from the atoms themselves."""
    for i, atom in enumerate(np.concatenate((state.shortlist, state.active[:size]))):
        for j in range(atoms.shape[1]):
            gathered[i, j] = atoms[atom, j]
    listed = gathered[:SHORTLIST]
    np.dot(listed, listed.T, state.among)
    np.dot(gathered[SHORTLIST : SHORTLIST + size], listed.T, state.across[:size])


@_helper
def _slack(
    left: Array, state: _State, size: int, penalty: float, noise: float, stale: float
) -> float:
    """Return the violation that may remain in the shortlist, or -1 if the code is solved."""
    # How far rounding has moved the active correlations says what is a true violation.
    drift = worst = 0.0
    for i in range(size):
        drift = max(drift, abs(left[state.active[i]] - penalty * state.signs[i]))
    for slot in range(SHORTLIST):
        worst = max(worst, abs(state.listed_left[slot]) - penalty)
    tolerance = noise + 2 * drift
    return max(tolerance, stale * worst) if worst > tolerance else -1.0


@_helper
def _draw_shortlist(left: Array, state: _State, size: int) -> None:
    """List the most correlated inactive atom from each of SHORTLIST groups.

    That is nearly as good as the overall best, and needs no sorting.
    """
    count = len(left)
    best, tops, set_aside = state.shortlist, state.slope, state.column
    for i in range(size):
        set_aside[i], left[state.active[i]] = left[state.active[i]], 0.0
    for slot in range(SHORTLIST):
        best[slot] = slot % count
        tops[slot] = abs(left[best[slot]])
    for first in range(SHORTLIST, count, SHORTLIST):
        group = left[first : first + SHORTLIST]
        for slot in range(len(group)):
            value = abs(group[slot])
            best[slot] = max(best[slot], (first + slot) * (value > tops[slot]))
            tops[slot] = max(tops[slot], value)
    for i in range(size):
        left[state.active[i]] = set_aside[i]
    _look_up(left, best, state.listed_left)


@_helper
def _work_off(
    gram: Array, rank: int, state: _State, size: int, penalty: float, slack: float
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
        if len(gram):
            _look_up(gram[state.shortlist[slot]], state.shortlist, state.across[size])
        else:
            for other in range(SHORTLIST):
                state.across[size, other] = state.among[slot, other]
        while True:
            # The new atom is `share` of the active ones plus a part of squared length `beyond`.
            _project(state, size, slot)
            for other in range(SHORTLIST):
                slope[other] = state.across[size, other]
            _subtract_rows(state.across, state.order, share, size, slope)
            beyond = max(slope[slot], EPS * state.across[size, slot])
            independent = size < rank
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
        a, b = root[i], root[min(i + 1, size - 1)]
        c, d = root[min(i + 2, size - 1)], root[min(i + 3, size - 1)]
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
def _look_up(values: Array, shortlist: Array, found: Array) -> None:
    for j in range(SHORTLIST):
        found[j] = values[uint64(shortlist[j])]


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
