"""dlib's face detector and 68-point model, from the optional `detect` extra."""

import math
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from facesr.arrays import Array
from facesr.errors import InputError, how_to_install
from facesr.imaging.landmarks import anchors
from facesr.imaging.registration import warp

HEAD_WIDTH = 128  # Pixels. The detector misses faces under about 80 wide.
# Pictures are enlarged by up to this factor, and to this size, before they are searched.
MOST_ENLARGEMENT, MOST_SEARCHED = 6, 36_000_000


def dlib_weights(name: str) -> str:
    """Return the path of one of dlib's trained models."""
    # Importing this package fails with current setuptools, so only locate it.
    package = find_spec("face_recognition_models")
    if not (package and package.origin and find_spec("dlib")):
        raise InputError(f"this needs dlib: {how_to_install('detect')}")
    return str(Path(package.origin).parent / "models" / name)


@cache
def models() -> tuple[Any, Any]:
    weights = dlib_weights("shape_predictor_68_face_landmarks.dat")
    import dlib

    return dlib.get_frontal_face_detector(), dlib.shape_predictor(weights)


def detect_landmarks(image: Array, near: tuple[float, float] | None = None) -> Array | None:
    """Return the (68, 2) landmarks of the clearest face, or None if there is none.

    With `near`, an (x, y) point, only a face centred about there counts.
    """
    detector, _ = models()
    # Enlarging and a lower threshold find more faces, but also more that are none.
    for doublings, threshold in ((0, 0.0), (1, 0.0), (1, -1.0)):
        for box in detector.run(image, doublings, threshold)[0]:
            centre = (box.center().x, box.center().y)
            if near is None or math.dist(centre, near) < 0.45 * box.width():
                return landmarks_in(image, box)
    return None


def detect_faces(image: Array) -> list[Array]:
    """Return the (68, 2) landmarks of every face, however small the picture, from left to right."""
    detector, _ = models()
    height, width = image.shape[:2]
    factor = min(max(math.isqrt(MOST_SEARCHED // (height * width)), 1), MOST_ENLARGEMENT)
    size = width * factor, height * factor
    view = np.asarray(Image.fromarray(image).resize(size, Image.Resampling.BICUBIC))
    faces = [(landmarks_in(view, box) + 0.5) / factor - 0.5 for box in detector.run(view, 0, 0)[0]]
    # A face cut off by the picture's edge may have an eye or its mouth outside.
    whole = [
        f for f in faces if (anchors(f) >= 0).all() and (anchors(f) < (width - 1, height - 1)).all()
    ]
    return sorted(whole, key=lambda face: face[:, 0].mean())


def landmarks_of_head(image: Array, box: Array, eyes: Array) -> Array:
    """Return the (68, 2) landmarks of a marked head of any size, found by the detector or not.

    `box` holds the top left and bottom right corners of the head, and `eyes` its two eyes.
    """
    between = eyes.mean(axis=0)
    if ((between < 0) | (between > image.shape[1::-1])).any():
        raise InputError(f"the eyes lie outside the {image.shape[1::-1]} picture")
    # Look at twice the head's size, enlarged or shrunk to a width that suits the detector.
    size = box[1] - box[0]
    step, origin = size[0] / HEAD_WIDTH, box[0] - size / 2
    height = round(size[1] / step)
    view = warp(image, np.array([[step, 0], [0, step], origin]), (2 * height, 2 * HEAD_WIDTH))
    points = detect_landmarks(view, near=tuple((between - origin) / step))
    if points is None:
        import dlib

        # The model expects the detector's kind of box: a square that leaves out the hair.
        right, bottom = 3 * HEAD_WIDTH // 2, 3 * height // 2
        square = dlib.rectangle(right - HEAD_WIDTH, bottom - HEAD_WIDTH, right, bottom)
        points = landmarks_in(view, square)
    return points * step + origin


def detect_small_face(image: Array) -> Array | None:
    """Return the (68, 2) landmarks of an unmistakable face with at most 16 px between the eyes."""
    step = 0.4
    view = warp(image, np.eye(3, 2) * step, (int(len(image) / step), int(image.shape[1] / step)))
    for box in models()[0].run(view, 0, 0.5)[0]:
        points = landmarks_in(view, box) * step
        if math.dist(*anchors(points)[:2]) <= 16:
            return points.round(1)
    return None


def landmarks_in(image: Array, box: Any) -> Array:
    """Take the median over nine nudged boxes: from a single one, the mouth can land on the chin."""
    import dlib

    _, predictor = models()
    nudge = round(box.width() / 16)
    shifts = [dlib.point(x, y) for x in (-nudge, 0, nudge) for y in (-nudge, 0, nudge)]
    shapes = [predictor(image, dlib.translate_rect(box, shift)) for shift in shifts]
    return np.median([[(point.x, point.y) for point in shape.parts()] for shape in shapes], axis=0)
