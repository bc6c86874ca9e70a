import numpy as np
from pydantic import Field

from facesr.arrays import FLAT, Array, lengths, unit_length
from facesr.methods.parts.standardised import RIDGE, Standardised
from facesr.methods.positions import Position, PositionMethod
from facesr.solvers.barrier import barrier_codes
from facesr.solvers.lasso import lasso
from facesr.solvers.neighbours import smallest
from facesr.solvers.ridge import combine, ridge_weights


class LMCSS(PositionMethod):
    """Linear Models of Coupled Sparse Support (Farrugia and Guillemot, 2017).

    A regression over all atoms gives a smooth first estimate. The k large atoms that best code
    that estimate are the support, over which a second regression gives the patch.
    """

    title = "LM-CSS"
    upscale_only = ("k", "sparsity", "ridge")
    face_counts = ("k",)

    k: int = Field(150, ge=1, description="atoms in the support; 50 favours recognition")
    sparsity: float = Field(0.01, ge=1e-6, description="L1 penalty on unit-length patches")
    ridge: float = Field(RIDGE, ge=1e-10, description="L2 penalty of both regressions")

    def upscale_patches(self, position: Position) -> Array:
        standard = Standardised.of(position)
        if self.k >= len(standard.low):  # The support is everything, so Layer 1 repeats Layer 0.
            return standard.restore(standard.probes @ standard.first_map(self.ridge))
        penalties: Array | float = self.ridge
        if position.task.stops_early:
            support, used = self._released_support(standard)
            penalties = np.where(used, self.ridge, np.inf)
        else:
            support = smallest(self.ranking(standard), self.k)
        # Eq. 14 and 15, multiplied from the right so that no map is formed for each probe.
        weights = ridge_weights(standard.low, standard.probes, support, penalties)
        return standard.restore(combine(standard.high, support, weights))

    def ranking(self, standard: Standardised) -> Array:
        """Return (probes, atoms) costs, lowest for the largest lasso coefficients (eq. 12).

        The atoms with no coefficient follow, in order of their correlation with the estimate.
        """
        atoms, _, correlations = self.coding_problem(standard)
        codes = lasso(atoms, correlations, self.sparsity)
        # Correlations lie within [-1, 1], so every coded atom outranks them.
        costs, coded = -correlations, np.flatnonzero(codes != 0)
        costs.flat[coded] = -2 - np.abs(codes.flat[coded])
        return costs

    def _released_support(self, standard: Standardised) -> tuple[Array, Array]:
        """Return the ranked atoms and which are used: k, or enough to hold 14% of the code."""
        atoms, estimates, _ = self.coding_problem(standard)
        sizes = np.abs(barrier_codes(atoms, estimates, self.sparsity))
        held = np.sort(sizes, axis=1)[:, ::-1].cumsum(axis=1)
        counts = np.maximum(self.k, 1 + np.sum(held < 0.14 * held[:, -1:], axis=1, keepdims=True))
        return np.argsort(-sizes, axis=1)[:, : counts.max()], np.arange(counts.max()) < counts

    def coding_problem(self, standard: Standardised) -> tuple[Array, Array, Array]:
        """Return the large atoms and first estimates, at unit length, and their correlations."""
        first_map = standard.first_map(self.ridge)
        atoms, estimates = unit_length(standard.high), standard.probes @ first_map
        sizes = np.maximum(lengths(estimates), FLAT)
        # Estimates lie in the span of the map, so their correlations are had through it cheaply.
        return atoms, estimates / sizes, standard.probes / sizes @ (first_map @ atoms.T)
