"""Standardised patches and their first estimate: Layer 0 of LM-CSS."""

from dataclasses import dataclass

import numpy as np

from facesr.arrays import FLAT, Array
from facesr.methods.positions import Position
from facesr.solvers.ridge import ridge_map

RIDGE = 1e-6


@dataclass(frozen=True)
class Standardised:
    """A position whose small patches have zero mean and unit variance.

    A large atom takes its small partner's mean and deviation, which makes eq. 3 consistent.
    """

    low: Array
    high: Array
    probes: Array
    mean: Array
    deviation: Array

    @classmethod
    def of(cls, position: Position) -> "Standardised":
        mean, deviation = _moments(position.low)
        low, high = (position.low - mean) / deviation, position.high - mean
        high /= deviation
        mean, deviation = _moments(position.probes)
        return cls(low, high, (position.probes - mean) / deviation, mean, deviation)

    def first_map(self, ridge: float = RIDGE) -> Array:
        """Return the regression over all atoms, from small patches to large (eq. 7)."""
        return ridge_map(self.low, self.high, ridge)

    def restore(self, patches: Array) -> Array:
        """Give large patches their probes' brightness and contrast (eq. 3)."""
        return patches * self.deviation + self.mean


def _moments(patches: Array) -> tuple[Array, Array]:
    deviation = patches.std(axis=1, ddof=min(1, patches.shape[1] - 1), keepdims=True)
    return patches.mean(axis=1, keepdims=True), np.where(deviation > FLAT, deviation, 1)
