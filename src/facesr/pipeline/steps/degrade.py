from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from facesr.faces import FaceSet
from facesr.imaging.degradation import Degradation
from facesr.imaging.occlusion import Occlusion, occlusion_mask


def run(
    faces: Path, low: Path, degradation: dict[str, Any], occlusion: Occlusion, large_side: int
) -> None:
    """Write the small faces, with the shape that they are to be upscaled to.

    Only faces that are small already come with a `large_side`.
    """
    given, shrink = FaceSet.load(faces), Degradation(**degradation)
    if large_side:
        replace(given, shape=(large_side, large_side)).save(low)
        return
    covered = occlusion_mask(occlusion, given.shape)
    given.images[:, covered] = 0
    small = shrink(given.images) if given.small is None else given.small
    replace(
        given.showing(small.astype(np.uint8) if shrink.rounded and given.small is None else small),
        landmarks=None if given.landmarks is None else shrink.to_small(given.landmarks),
        hidden=shrink.hides(covered[None])[0] if covered.any() else None,
    ).save(low)
