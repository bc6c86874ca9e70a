import numpy as np
from pydantic import Field

from facesr.arrays import Array, Arrays
from facesr.methods.positions import LearntPatchMethod
from facesr.solvers.pca import Moments, principal_axes


class PositionPatch(LearntPatchMethod):
    """Ma, Zhang and Qi (2010): least-squares weights that sum to one, over all atoms.

    Such weights amount to a ridge regression about the atoms' mean. Its penalty differs from
    probe to probe, and so is applied along the principal axes.
    """

    title = "Position-Patch"
    upscale_only = ("ridge",)

    ridge: float = Field(1e-4, gt=0, description="penalty, as a share of the atoms' spread")

    def fit_position(self, moments: Moments) -> Arrays:
        strengths, axes = principal_axes(moments.low)
        return {
            "count": np.array(len(moments.low)),
            "low_mean": moments.low_mean,
            "high_mean": moments.high_mean,
            "powers": strengths**2,
            "axes": axes,
            "transfer": axes @ moments.cross,
        }

    def upscale_patches(self, learnt: Arrays, probes: Array) -> Array:
        probes, powers = probes - learnt["low_mean"], learnt["powers"]
        spread = powers.sum() + learnt["count"] * np.sum(probes**2, axis=1, keepdims=True)
        shrunk = probes @ learnt["axes"].T / (powers + self.ridge * spread)
        return shrunk @ learnt["transfer"] + learnt["high_mean"]
