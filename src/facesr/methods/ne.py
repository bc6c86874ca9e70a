import numpy as np
from pydantic import Field

from facesr.arrays import Array
from facesr.methods.positions import Position, PositionMethod
from facesr.solvers.neighbours import embedding_weights, smallest, squared_distances
from facesr.solvers.ridge import combine


class NeighbourEmbedding(PositionMethod):
    """Chang, Yeung and Xiong (2004), on same-position pixels as the LM-CSS authors ran it.

    The weights that best rebuild a small patch from its k nearest atoms mix their large partners.
    """

    title = "Neighbour Embedding"
    upscale_only = ("k", "ridge")
    face_counts = ("k",)

    k: int = Field(150, ge=1, description="nearest atoms")
    ridge: float = Field(1e-4, gt=0, description="penalty, as a share of the atoms' spread")

    def upscale_patches(self, position: Position) -> Array:
        def rebuilt(probes: Array) -> Array:
            distances = squared_distances(probes, position.low)
            # Whole grey levels often tie, and the earlier atom should win on every processor.
            distances += np.linspace(0, 1e-5, len(position.low))
            nearest = smallest(distances, self.k)
            weights = embedding_weights(position.low, probes, nearest, self.ridge)
            return combine(position.high, nearest, weights)

        return position.chunkwise(rebuilt)
