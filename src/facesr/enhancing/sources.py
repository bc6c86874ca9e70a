"""Pictures, points and masks may each be given as a file or as values."""

import os
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from facesr.arrays import Array
from facesr.errors import InputError
from facesr.storage import PathLike

# A Pillow image counts as an array.
FileOrArray = PathLike | ArrayLike


def path_of(source: object) -> Path | None:
    return Path(source) if isinstance(source, str | os.PathLike) else None


def array_of(source: object, what: str) -> Array:
    try:
        return np.asarray(source)
    except ValueError:
        raise InputError(f"the rows of the {what} must all have one length") from None
