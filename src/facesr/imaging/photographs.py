"""General photographs, for methods that are published as trained on other things than faces."""

import numpy as np
import skimage

from facesr.arrays import Array, to_bytes
from facesr.imaging.colour import luma

# These ship inside scikit-image, free of copyright restrictions, so nothing is downloaded.
PHOTOGRAPHS = ("brick", "camera", "chelsea", "coffee", "coins", "grass", "gravel", "rocket")
SIDE = 128


def photograph_tiles() -> Array:
    """Return the photographs' luma in 8 bits, cut into squares: (n, SIDE, SIDE)."""
    pictures = (luma(getattr(skimage.data, name)()[None])[0] for name in PHOTOGRAPHS)
    grids = (skimage.util.view_as_windows(picture, SIDE, step=SIDE) for picture in pictures)
    return to_bytes(np.vstack([grid.reshape(-1, SIDE, SIDE) for grid in grids]))
