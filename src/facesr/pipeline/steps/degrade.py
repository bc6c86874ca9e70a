from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from facesr.arrays import chunkwise
from facesr.faces import FaceSet
from facesr.imaging.degradation import Degradation
from facesr.imaging.occlusion import Occlusion, occlusion_mask


def run(
    faces: Path, low: Path, degradation: dict[str, Any], occlusion: Occlusion, large_side: int
) -> None:
    """Occlude and shrink the (n, H, W) `faces`, and write them as (n, h, w) ones to `low`.

    The set keeps the shape that they are to be upscaled to. Faces that are small already are left
    as they are, and that shape is then a square of `large_side`.
    """
    given, shrink = FaceSet.load(faces), Degradation(**degradation)
    if large_side:
        replace(given, shape=(large_side, large_side)).save(low)
        return
    covered = occlusion_mask(occlusion, given.shape)
    given.images[:, covered] = 0
    if (small := given.small) is None:
        kind = np.uint8 if shrink.rounded else np.float64
        small = chunkwise(lambda large: shrink(large).astype(kind), given.images)
    replace(
        given.showing(small),
        landmarks=None if given.landmarks is None else shrink.to_small(given.landmarks),
        hidden=shrink.hides(covered[None])[0] if covered.any() else None,
    ).save(low)
