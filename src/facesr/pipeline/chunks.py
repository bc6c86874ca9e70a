"""A step holds whole sets of faces only as bytes, and works on a chunk of them at a time."""

from collections.abc import Callable

import numpy as np

from facesr.arrays import Array, in_chunks

CHUNK = 256
# Methods and recognisers prepare their dictionary or gallery at each call, so they get more.
METHOD_CHUNK = 1024


def chunkwise(function: Callable[[Array], Array], faces: Array, size: int = CHUNK) -> Array:
    """Return `function(faces)`, for a function that treats each face by itself."""
    return np.concatenate([function(chunk) for chunk in in_chunks(faces, size)])
