"""Pictures, points and masks may each be given as a file or as values."""

import os
from pathlib import Path

from numpy.typing import ArrayLike

from facesr.storage import PathLike

Source = PathLike | ArrayLike


def path_of(source: object) -> Path | None:
    return Path(source) if isinstance(source, str | os.PathLike) else None
