from pydantic import Field

from facesr.arrays import Array
from facesr.methods.parts.standardised import Standardised
from facesr.methods.positions import Position, PositionMethod
from facesr.solvers.neighbours import embedding_weights, smallest, squared_distances
from facesr.solvers.ridge import combine


class NeighbourEmbeddingHRM(PositionMethod):
    """Neighbour embedding on the high-resolution manifold (LM-CSS, section IV).

    LM-CSS's first estimate is rebuilt from its k nearest large atoms.
    """

    title = "NE-HRM"
    upscale_only = ("k", "ridge")
    face_counts = ("k",)

    k: int = Field(150, ge=1, description="nearest atoms")
    ridge: float = Field(1e-4, gt=0, description="penalty, as a share of the atoms' spread")

    def upscale_patches(self, position: Position) -> Array:
        standard = Standardised.of(position)
        estimates = standard.probes @ standard.first_map()
        nearest = smallest(squared_distances(estimates, standard.high), self.k)
        weights = embedding_weights(standard.high, estimates, nearest, self.ridge)
        return standard.restore(combine(standard.high, nearest, weights))
