from pydantic import Field

from facesr.arrays import Array, Arrays
from facesr.methods.positions import LearntPatchMethod
from facesr.solvers.pca import Moments, pca_transfer


class EigenPatches(LearntPatchMethod):
    """Eigen-Patches (Chen and Chien, 2014): eigentransformation at each position.

    A small patch is written as a mix of the small training patches, within their principal
    components, and the same mix is taken of the large ones. That is one affine map for each
    position, of shape (small pixels, large pixels).
    """

    title = "Eigen-Patches"

    variance: float = Field(0.99999, gt=0, le=1, description="share of the variance kept")

    def fit_position(self, moments: Moments) -> Arrays:
        matrix, offset = pca_transfer(moments, self.variance)
        return {"matrix": matrix, "offset": offset}

    def upscale_patches(self, learnt: Arrays, probes: Array) -> Array:
        return probes @ learnt["matrix"] + learnt["offset"]
