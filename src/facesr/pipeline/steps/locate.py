from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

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
    given, known, shrink = (
        FaceSet.load(photographs),
        FaceSet.load(train),
        Degradation(**degradation),
    )
    assert given.landmarks is not None
    assert known.landmarks is not None
    pictures, found = shrink(given.images), np.empty_like(given.landmarks)
    clicks = np.round([anchors(points) for points in shrink.to_small(given.landmarks)])
    for fold in np.unique(given.folds):
        own, some = given.folds == fold, members(known, fold, LOCATOR_FACES)
        locator = fit_locator(shrink(known.images[some]), shrink.to_small(known.landmarks[some]))
        found[own] = locate(locator, pictures[own], clicks[own])
    large = list(map(shapefree.render, given.images, shrink.to_large(found)))
    small = [shapefree.render_small(*each, shrink) for each in zip(pictures, found, strict=True)]
    replace(
        given,
        images=np.array(large),
        small=np.array(small, np.float32),
        shape=shapefree.SHAPE,
        region=shapefree.region(),
        landmarks=None,
    ).save(faces)
