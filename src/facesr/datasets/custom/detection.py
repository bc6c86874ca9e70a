"""Finding the subject's face in a picture of any size."""

from typing import Any

import numpy as np
from PIL import Image

from facesr.arrays import Array
from facesr.errors import InputError
from facesr.imaging.detector import landmarks_in, models

BYSTANDER = 0.5  # A face under this share of the largest one's width is not the subject's.
SMALLEST = 80  # The width of the smallest face that the detector sees.
VIEWS = (400, 1000, 2400)  # Longer sides at which to look; the small ones are quick.
MOST_ENLARGED = 2


def only_face(image: Array) -> Array:
    """Return the 68 landmarks of the picture's one face, bystanders aside."""
    for scale in sorted({min(side / max(image.shape), MOST_ENLARGED) for side in VIEWS}):
        view, boxes = _look(image, scale)
        if boxes:
            break
    else:
        raise InputError("the detector finds no face")
    # A rival of half this face's width must be large enough to be seen.
    if (closer := SMALLEST / (BYSTANDER * boxes[0].width())) > 1.1:
        larger, more = _look(image, scale * closer)
        if more:
            view, boxes = larger, more
    if (rivals := sum(box.width() > BYSTANDER * boxes[0].width() for box in boxes)) > 1:
        raise InputError(f"{rivals} faces; crop the picture, or give its landmarks")
    steps = np.divide(image.shape[1::-1], view.shape[1::-1])
    return ((landmarks_in(view, boxes[0]) + 0.5) * steps - 0.5).round(2)


def _look(image: Array, scale: float) -> tuple[Array, list[Any]]:
    """Return the picture at a scale, and the boxes of its faces from the largest down."""
    width, height = (max(round(side * scale), 1) for side in image.shape[1::-1])
    view = np.asarray(Image.fromarray(image).resize((width, height), Image.Resampling.BILINEAR))
    return view, sorted(models()[0](view), key=lambda box: -box.width())
