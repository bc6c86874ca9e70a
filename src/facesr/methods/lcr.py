import numpy as np
from pydantic import Field

from facesr.arrays import Array
from facesr.methods.positions import Position, PositionMethod
from facesr.solvers.neighbours import embedding_weights, squared_distances


class LcR(PositionMethod):
    """Locality-constrained representation (Jiang, Hu, Wang and Han, 2014).

    A small patch is rebuilt from all atoms, with weights that sum to one and cost more the farther
    an atom is from it. The same weights mix the large atoms.
    """

    title = "LcR"
    upscale_only = ("locality", "ridge")

    locality: float = Field(0.04, ge=0, description="penalty for each unit of squared distance")
    ridge: float = Field(1e-6, gt=0, description="penalty, as a share of the atoms' spread")

    def upscale_patches(self, position: Position) -> Array:
        def rebuilt(probes: Array) -> Array:
            penalties = self.locality * squared_distances(probes, position.low)
            every = np.broadcast_to(np.arange(len(position.low)), penalties.shape)
            weights = embedding_weights(position.low, probes, every, self.ridge, penalties)
            return weights @ position.high

        return position.chunkwise(rebuilt)
