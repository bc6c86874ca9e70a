"""The code of a signal of which only some samples were seen: SSR2's equations 3 and 5 to 8."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from facesr.arrays import FLAT, Array
from facesr.solvers.lagrangian import lagrangian_lasso
from facesr.solvers.lasso import lasso

Solver = Literal["active_set", "alm"]
# Basis pursuit is the lasso's limit. This share of a signal's top correlation stands for it.
VANISHING = 1e-8
BISECTIONS = 30


@dataclass(frozen=True)
class Recovery:
    """Finds the codes, (n, atoms), that explain signals, (n, samples), under a choice of priors.

    `atoms` is the dictionary, (atoms, samples), cut down to the samples that were seen, and `gram`
    is its product with its transpose.
    """

    atoms: Array
    gram: Array
    solver: Solver = "active_set"

    @classmethod
    def over(cls, atoms: Array, solver: Solver = "active_set") -> "Recovery":
        atoms = np.ascontiguousarray(atoms, dtype=np.float64)
        return cls(atoms, atoms @ atoms.T, solver)

    def ridge(self, signals: Array, penalty: float, spreads: Array | None = None) -> Array:
        """Minimise ||b - x A||^2 + penalty ||x / spreads||^2.

        With no penalty this is least squares (eq. 3) or, with too few samples, the solution of
        minimum norm (eq. 5).
        """
        spreads = np.ones(len(self.atoms)) if spreads is None else spreads
        atoms = self.atoms * spreads[:, None]
        count, samples = atoms.shape
        if not penalty:
            return spreads * np.linalg.lstsq(atoms.T, signals.T)[0].T
        if samples < count:
            system = atoms.T @ atoms + penalty * np.eye(samples)
            return spreads * (np.linalg.solve(system, signals.T).T @ atoms.T)
        system = self.gram * np.outer(spreads, spreads) + penalty * np.eye(count)
        return spreads * np.linalg.solve(system, atoms @ signals.T).T

    def sparse(self, signals: Array, penalty: float) -> Array:
        """Minimise ||b - x A||^2 / 2 + penalty ||x||_1 (eq. 8). No penalty gives eq. 6."""
        correlations = signals @ self.atoms.T
        if penalty:
            return self._lasso(correlations, penalty)
        tops = _tops(correlations)
        return tops * self._lasso(correlations / tops, VANISHING)

    def sparse_within(self, signals: Array, radius: float) -> Array:
        """Minimise ||x||_1 subject to ||b - x A|| <= radius (eq. 7), or come as near as can be.

        That is the lasso at the penalty which leaves this residual, and bisection finds it.
        """
        correlations = signals @ self.atoms.T
        near, far = VANISHING * _tops(correlations), _tops(correlations)
        for _ in range(BISECTIONS):
            middle = np.sqrt(near * far)
            left = signals - middle * self._lasso(correlations / middle, 1) @ self.atoms
            fits = np.linalg.norm(left, axis=1, keepdims=True) <= radius
            near, far = np.where(fits, middle, near), np.where(fits, far, middle)
        return near * self._lasso(correlations / near, 1)

    def _lasso(self, correlations: Array, penalty: float) -> Array:
        if self.solver == "alm":
            return lagrangian_lasso(self.gram, correlations, penalty)
        return lasso(self.atoms, correlations, penalty, self.gram)


def _tops(correlations: Array) -> Array:
    """Return, for each signal, the least penalty at which its code is zero."""
    return np.abs(correlations).max(axis=1, keepdims=True, initial=FLAT)
