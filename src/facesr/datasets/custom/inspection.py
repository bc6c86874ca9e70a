"""Opening one picture to learn whether it holds a face that can be used, and where."""

import math
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from facesr.arrays import Array, Shape
from facesr.datasets.custom.detection import only_face
from facesr.datasets.custom.listing import ListedPicture
from facesr.errors import InputError
from facesr.imaging.landmarks import anchors, turn
from facesr.imaging.reading import read_image
from facesr.imaging.registration import register

THUMBNAIL = (8, 8)
LEAST_CONTRAST = 2  # The deviation of a face's grey levels.


@dataclass(frozen=True, eq=False, slots=True)
class Finding:
    """What opening a picture has shown. `landmarks` are (3 or 68, 2), unless it is aligned."""

    problem: str = ""  # Why the picture cannot be used. If there is one, the rest is empty.
    shape: Shape = (0, 0)
    pixels: str = ""  # A digest of them.
    thumbnail: str = ""  # Its grey levels, in hexadecimal.
    eye_distance: float = 0
    landmarks: Array | None = None


def inspect(entry: ListedPicture, content: bytes, aligned: bool) -> Finding:
    """Look at a file's `content`. An `aligned` picture is all face, and needs no landmarks."""
    try:
        return _examine(read_image(Path(entry.path), content), entry.landmarks, aligned)
    except InputError as error:
        return Finding(str(error).removeprefix(f"{Path(entry.path)}: "))


def grey_view(image: Array, size: Shape, box: Any = None) -> Array:
    """Return the picture, or the part in `box`, in grey and at a (width, height)."""
    grey = Image.fromarray(image).convert("L")
    return np.asarray(grey.resize(size, Image.Resampling.BILINEAR, box))


def _examine(image: Array, landmarks: Array | None, aligned: bool) -> Finding:
    _refuse_flat(image[:: 1 + len(image) // 256], "picture")
    finding = Finding(
        shape=image.shape[:2],
        pixels=sha256(repr(image.shape).encode() + image.tobytes()).hexdigest()[:24],
        thumbnail=grey_view(image, THUMBNAIL).tobytes().hex(),
    )
    if aligned:
        return finding
    landmarks = only_face(image) if landmarks is None else _unmirrored(landmarks)
    _refuse_flat(register(image, landmarks), "face")
    return replace(finding, landmarks=landmarks, eye_distance=math.dist(*anchors(landmarks)[:2]))


def _refuse_flat(image: Array, what: str) -> None:
    if image.std(axis=(0, 1)).max() < LEAST_CONTRAST:
        raise InputError(f"the {what} is flat")


def _unmirrored(landmarks: Array) -> Array:
    """Accept the eyes in either order: some name them as the viewer does, some as the person."""
    if turn(*anchors(landmarks)) >= 0:
        return landmarks
    if len(landmarks) == 3:
        return landmarks[[1, 0, 2]]
    raise InputError("the 68 points are mirrored, or not in iBUG's order")
