"""What the protocols over licensed sets share: missing sets, odd formats and absent points."""

from pathlib import Path
from typing import ClassVar

import numpy as np
from pydantic import Field

from facesr.arrays import Array
from facesr.datasets.base import Dataset, Picture
from facesr.datasets.licensed import ar, feret
from facesr.datasets.licensed.folders import LicensedSet
from facesr.errors import InputError
from facesr.imaging.detector import detect_landmarks
from facesr.imaging.landmarks import anchors
from facesr.imaging.reading import read_image

READERS = {".bz2": feret.read_packed, ".raw": ar.read_raw}


class LicensedProtocol(Dataset):
    """A paper's experiment on `sets` that the user must apply for, and unpack under `data`."""

    sets: ClassVar[tuple[LicensedSet, ...]]

    seed: int = Field(0, ge=0, description="for the random choice of pictures")

    def missing_sets(self, data: Path) -> list[str]:
        return [message for source in self.sets if (message := source.missing(data))]

    def source_files(self, data: Path) -> list[Path]:
        return [data / each.key for each in self.sets]

    def read(self, picture: Picture) -> Array:
        return READERS.get(picture.path.suffix.lower(), read_image)(picture.path)

    def landmarks(self, picture: Picture, image: Array) -> Array:
        """Return the set's own points, with the detector's for any that it lacks."""
        if picture.landmarks is None:
            return self.detect(picture, image)
        if len(picture.landmarks) == 2:
            return np.array([*picture.landmarks, anchors(self.detect(picture, image))[2]])
        return picture.landmarks

    def detect(self, picture: Picture, image: Array) -> Array:
        """Return the 68 points of the face that the set marks, or else of the clearest one."""
        near = None if picture.landmarks is None else tuple(picture.landmarks.mean(axis=0))
        if (points := detect_landmarks(image, near)) is None:
            raise InputError(f"the detector finds no face{' at the marked eyes' if near else ''}")
        return points
