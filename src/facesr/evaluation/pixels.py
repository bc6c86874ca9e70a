import numpy as np

from facesr.arrays import Array, Arrays, as_rows, chunkwise
from facesr.evaluation.cosine import cosine_distances
from facesr.evaluation.recogniser import Recogniser
from facesr.imaging.colour import grey_levels


class PixelCosine(Recogniser):
    """The normalised cosine distance between faces' pixels (SSR2, section 4.7)."""

    title = "Normalised cosine"
    colour = False

    def describe(self, arrays: Arrays, faces: Array, probes: bool) -> Array:
        return as_rows(chunkwise(lambda some: grey_levels(some).astype(np.uint8), faces))

    def distances(self, probes: Array, gallery: Array) -> Array:
        return cosine_distances(probes, gallery)
