"""Occlusion masks: reading one, and wiping out what it hides."""

import numpy as np
import scipy
from PIL import Image

from facesr.arrays import Array, Shape, to_bytes
from facesr.enhancing.sources import FileOrArray, array_of, path_of
from facesr.errors import InputError
from facesr.imaging.colour import luma
from facesr.imaging.occlusion import inpaint
from facesr.imaging.patches import Box
from facesr.imaging.reading import Photo, decode_image, read_photo

MAX_FILLED = 2_000_000  # Pixels in the rectangle around what is hidden of one face.


def read_mask(mask: FileOrArray, shape: Shape) -> Array:
    """Return where a mask is white or True; if it has transparent parts, where it is painted."""
    if file := path_of(mask):
        name, values = f"the mask {file}", _painted(read_photo(file))
    elif isinstance(mask, Image.Image):
        name, values = "the mask", _painted(decode_image(mask))
    else:
        name, values = "the mask", array_of(mask, "mask")
    if values.dtype.kind not in "buif" or not np.isfinite(values).all():
        raise InputError(f"{name} must hold True and False, or finite numbers")
    if values.shape != shape:
        sizes = (" by ".join(map(str, each[::-1])) for each in (values.shape, shape))
        raise InputError("{} is {}, but the picture is {}".format(name, *sizes))
    return values > values.max() / 2


def _painted(photo: Photo) -> Array:
    return luma(photo.pixels[None])[0] if photo.opacity is None else photo.opacity


def without_hidden(pixels: Array, hidden: Array, boxes: list[Box]) -> Array:
    """Return the picture with each hidden patch that reaches a box filled in from its edges.

    The whole patch goes, since an occluder that ended at the face's outline would be a seam.
    """
    pixels, patches = pixels.copy(), scipy.ndimage.label(hidden)[0]
    for box in boxes:
        near = np.isin(patches, patches[box][hidden[box]])
        for tight in scipy.ndimage.find_objects(near.view(np.uint8)):
            around = grown(tight, 1)
            if near[around].size > MAX_FILLED:
                raise InputError(f"the mask spans over {MAX_FILLED:,} pixels around one face")
            pixels[around] = to_bytes(inpaint(pixels[around][None], near[around])[0])
    return pixels


def grown(box: Box, margin: int) -> Box:
    rows, columns = (slice(max(span.start - margin, 0), span.stop + margin) for span in box)
    return rows, columns
