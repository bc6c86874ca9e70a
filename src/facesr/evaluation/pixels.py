import numpy as np

from facesr.arrays import Array, Arrays, as_rows, in_chunks
from facesr.evaluation.cosine import CHUNK, cosine_distances
from facesr.evaluation.recogniser import Recogniser
from facesr.imaging.colour import grey_levels


class PixelCosine(Recogniser):
    """The normalised cosine distance between faces' pixels (SSR2, section 4.7)."""

    title = "Normalised cosine"

    def describe(self, arrays: Arrays, faces: Array, probes: bool) -> Array:
        parts = [grey_levels(some).astype(np.uint8) for some in in_chunks(faces, CHUNK)]
        return as_rows(np.concatenate(parts))

    def distances(self, probes: Array, gallery: Array) -> Array:
        return cosine_distances(probes, gallery)
