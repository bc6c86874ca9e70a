"""Comparing probes with a gallery that the step `enrol` has described."""

from pathlib import Path
from typing import Any

import numpy as np

from facesr.arrays import METHOD_CHUNK, Array, chunkwise
from facesr.evaluation import RECOGNISERS
from facesr.faces import FaceSet
from facesr.storage import load_archive


def look_up(
    probes: FaceSet, enrolled: Path, recogniser: str, settings: dict[str, Any]
) -> tuple[Array, Array]:
    """Return the (probes, gallery) distances, and the gallery's subjects."""
    matcher, (header, arrays) = RECOGNISERS.create(recogniser, **settings), load_archive(enrolled)
    gallery = arrays.pop("gallery")

    def distances(faces: Array) -> Array:
        return matcher.distances(matcher.describe(arrays, faces, probes=True), gallery)

    return chunkwise(distances, probes.cut_out, METHOD_CHUNK), np.array(header["subjects"])
