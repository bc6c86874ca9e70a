from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from facesr.arrays import in_chunks
from facesr.faces import FaceSet
from facesr.imaging import shapefree
from facesr.imaging.degradation import Degradation
from facesr.imaging.landmarks import anchors
from facesr.imaging.locating import fit_locator, locate
from facesr.pipeline.folds import members

LOCATOR_FACES = 2000


def run(photographs: Path, train: Path, faces: Path, degradation: dict[str, Any]) -> None:
    """Shrink the photographs, find landmarks in the small pictures, and register both by those.

    The locator starts from the eyes and mouth, marked to the nearest small pixel. The large face
    is seen through the same landmarks, since the inverse warp would undo their error.
    """
    given, known = FaceSet.load(photographs), FaceSet.load(train)
    shrink = Degradation(**degradation)
    assert given.landmarks is not None
    assert known.landmarks is not None
    clicks = np.round([anchors(points) for points in shrink.to_small(given.landmarks)])
    large = np.empty((len(given), *shapefree.SHAPE), np.uint8)
    small = np.empty((len(given), *shrink.low_shape(shapefree.SHAPE)), np.float32)
    for fold in np.unique(given.folds):
        some = members(known, fold, LOCATOR_FACES)
        locator = fit_locator(shrink(known.images[some]), shrink.to_small(known.landmarks[some]))
        for chunk in in_chunks(np.flatnonzero(given.folds == fold)):
            pictures = shrink(given.images[chunk])
            found = locate(locator, pictures, clicks[chunk])
            for number, picture, points in zip(chunk, pictures, found, strict=True):
                large[number] = shapefree.render(given.images[number], shrink.to_large(points))
                small[number] = shapefree.render_small(picture, points, shrink)
    replace(
        given,
        images=large,
        small=small,
        shape=shapefree.SHAPE,
        region=shapefree.region(),
        landmarks=None,
    ).save(faces)
