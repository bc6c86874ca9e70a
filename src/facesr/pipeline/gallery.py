"""Describing faces with a recogniser, and comparing probes with the gallery that `enrol` saved."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from facesr.arrays import METHOD_CHUNK, Array, Arrays, chunk_slices
from facesr.evaluation import RECOGNISERS
from facesr.evaluation.anchors import find_anchors
from facesr.evaluation.recogniser import Recogniser
from facesr.faces import FaceSet
from facesr.storage import load_archive


def features_in_parts(
    matcher: Recogniser, arrays: Arrays, faces: FaceSet, probes: bool
) -> Iterator[Array]:
    """Yield the faces' (n, features), a part at a time, since all may not fit in memory."""
    images, anchors = faces.cut_out, find_anchors(faces) if matcher.needs_landmarks else None
    for part in chunk_slices(len(faces), METHOD_CHUNK):
        if anchors is None:
            yield matcher.describe(arrays, images[part], probes)
        else:
            yield matcher.describe_at(arrays, images[part], anchors[part], probes)


def look_up(
    probes: FaceSet, enrolled: Path, recogniser: str, settings: dict[str, Any]
) -> tuple[Array, Array]:
    """Return the (probes, gallery) distances, and the gallery's subjects."""
    matcher, (header, arrays) = RECOGNISERS.create(recogniser, **settings), load_archive(enrolled)
    gallery = arrays.pop("gallery")
    parts = features_in_parts(matcher, arrays, probes, probes=True)
    distances = np.concatenate([matcher.distances(features, gallery) for features in parts])
    return distances, np.array(header["subjects"])
