from typing import Literal

from pydantic import Field

from facesr.arrays import Array
from facesr.methods.positions import Position, PositionMethod
from facesr.solvers.barrier import barrier_codes
from facesr.solvers.lasso import lasso


class SparsePositionPatch(PositionMethod):
    """Jung, Jiao, Liu and Gong (2011): an L1-penalised code of the small patch, over all atoms.

    The default solver stops early, as in every published run. That spreads the code over many
    atoms, which on LFW's validation faces is 0.4 dB better than the exact, truly sparse code.
    """

    title = "Sparse Position-Patch"
    upscale_only = ("sparsity", "solver")

    sparsity: float = Field(0.1, ge=1e-3, description="L1 penalty, on the 0-255 scale")
    solver: Literal["barrier", "exact"] = Field("barrier", description="barrier or exact")

    def upscale_patches(self, position: Position) -> Array:
        if self.solver == "exact":
            codes = lasso(position.low, position.probes @ position.low.T, self.sparsity)
        else:
            codes = barrier_codes(position.low, position.probes, self.sparsity)
        return codes @ position.high
