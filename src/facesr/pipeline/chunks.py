"""A step holds whole sets of faces only as bytes, and works on a chunk of them at a time."""

from collections.abc import Callable

import numpy as np

from facesr.arrays import Array

CHUNK = 256
# Methods and recognisers prepare their dictionary or gallery at each call, so they get more.
METHOD_CHUNK = 1024


def chunks(faces: Array, size: int = CHUNK) -> list[Array]:
    """Split faces, or their numbers."""
    return [faces[first : first + size] for first in range(0, len(faces), size)]


def in_chunks(function: Callable[[Array], Array], faces: Array, size: int = CHUNK) -> Array:
    """Return `function(faces)`, for a function that treats each face by itself."""
    return np.concatenate([function(chunk) for chunk in chunks(faces, size)])
