"""Nearest atoms, and the weights that rebuild a signal from them."""

import numpy as np

from facesr.arrays import Array
from facesr.kernels import kernel
from facesr.solvers.ridge import ridge_weights


def squared_distances(signals: Array, atoms: Array) -> Array:
    """Return (signals, atoms) squared Euclidean distances; exact for whole grey levels."""
    distances = (-2 * signals) @ atoms.T
    distances += np.einsum("ij,ij->i", atoms, atoms)
    distances += np.einsum("ij,ij->i", signals, signals)[:, None]
    return np.maximum(distances, 0, out=distances)


def smallest(costs: Array, k: int) -> Array:
    """Return the columns of each row's k smallest costs, unordered; all of them if k is larger."""
    k = min(k, costs.shape[1])
    return np.argpartition(costs, k - 1, axis=1)[:, :k]


def embedding_weights(
    atoms: Array, signals: Array, chosen: Array, ridge: float, locality: Array | float = 0
) -> Array:
    """Return the weights of locally linear embedding: those of `chosen` atoms, summing to one.

    They minimise ||x - w atoms[chosen]||^2 + (ridge t + locality) . w^2, where t, the sum of the
    atoms' squared distances from x, makes `ridge` independent of contrast.
    """
    spread = _spread(atoms, signals, np.array(chosen, order="C"))[:, None]
    penalties = ridge * np.where(spread > 0, spread, 1) + locality
    return ridge_weights(atoms, signals, chosen, penalties, affine=True)


@kernel(fastmath={"contract", "reassoc"})
def _spread(atoms: Array, signals: Array, chosen: Array) -> Array:
    spread = np.empty(len(signals))
    for i, signal in enumerate(signals):
        total = 0.0
        for j in chosen[i]:
            for p in range(len(signal)):
                total += (atoms[j, p] - signal[p]) ** 2
        spread[i] = total
    return spread
