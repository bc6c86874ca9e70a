"""The experiments of the LM-CSS paper's section VI: which licensed set plays which role."""

from pathlib import Path
from typing import ClassVar

import numpy as np
from pydantic import Field

from facesr.arrays import Array
from facesr.datasets.base import Dataset, Picture
from facesr.datasets.licensed import ar, caspeal, feret, frgc, ijba, meds, multipie
from facesr.datasets.licensed.folders import Source
from facesr.errors import InputError
from facesr.imaging.detector import detect_landmarks, landmarks_of_head
from facesr.imaging.landmarks import anchors
from facesr.imaging.reading import read_image

READERS = {".bz2": feret.read_packed, ".raw": ar.read_raw}


class LicensedProtocol(Dataset):
    sets: ClassVar[tuple[Source, ...]] = (feret.SOURCE, multipie.SOURCE, ar.SOURCE)

    seed: int = Field(0, ge=0, description="for the random choice of pictures")

    def missing_sets(self, data: Path) -> list[str]:
        return [message for source in self.sets if (message := source.missing(data))]

    def pictures(self, data: Path, role: str) -> list[Picture]:
        """Return the faces that methods and recognisers learn from; a protocol adds its tests."""
        if role == "train":
            return feret.frontal(data, self.seed) + multipie.frontal(data, self.seed)
        return ar.unoccluded(data) if role == "extra_train" else []

    def read(self, picture: Picture) -> Array:
        return READERS.get(picture.path.suffix.lower(), read_image)(picture.path)

    def landmarks(self, picture: Picture, image: Array) -> Array:
        """Return the set's own points, with the detector's for any that it lacks."""
        if picture.landmarks is None:
            return _detect(picture, image)
        if len(picture.landmarks) == 2:
            return np.array([*picture.landmarks, anchors(_detect(picture, image))[2]])
        return picture.landmarks


class FRGCProtocol(LicensedProtocol):
    """Uncontrolled FRGC pictures against studio ones, with MEDS-II's people as distractors."""

    sets = (*LicensedProtocol.sets, frgc.SOURCE, meds.SOURCE)

    def pictures(self, data: Path, role: str) -> list[Picture]:
        match role:
            case "gallery":
                return frgc.controlled(data, self.seed) + meds.frontal(data, self.seed)
            case "probe":
                return frgc.uncontrolled(data, self.seed)
        return super().pictures(data, role)


class CASPEALProtocol(LicensedProtocol):
    """CAS-PEAL's expressions against its neutral gallery."""

    sets = (*LicensedProtocol.sets, caspeal.SOURCE)

    def pictures(self, data: Path, role: str) -> list[Picture]:
        match role:
            case "gallery":
                return caspeal.gallery(data)
            case "probe":
                return caspeal.expressions(data, self.seed)
        return super().pictures(data, role)


class ARProtocol(LicensedProtocol):
    """AR's faces, for picture quality alone."""

    def pictures(self, data: Path, role: str) -> list[Picture]:
        if role == "probe":
            return ar.unoccluded(data)
        return super().pictures(data, role) if role == "train" else []


class IJBAProtocol(LicensedProtocol):
    """IJB-A's turned and small faces, upscaled with AR's (section VI-D)."""

    sets = (ar.SOURCE, ijba.SOURCE)

    def pictures(self, data: Path, role: str) -> list[Picture]:
        match role:
            case "train":
                return ar.unoccluded(data)
            case "wild_probe":
                return ijba.turned(data, self.seed)
            case "small_probe":
                return ijba.small(data, self.seed)
        return []

    def landmarks(self, picture: Picture, image: Array) -> Array:
        """Return 68 points, which neither set has."""
        marks = picture.landmarks
        if marks is not None and len(marks) == 4:
            return landmarks_of_head(image, box=marks[2:], eyes=marks[:2])
        return _detect(picture, image)


def _detect(picture: Picture, image: Array) -> Array:
    """Return the 68 points of the face that the set marks, or else of the clearest one."""
    near = None if picture.landmarks is None else tuple(picture.landmarks.mean(axis=0))
    if (points := detect_landmarks(image, near)) is None:
        raise InputError(f"the detector finds no face{' at the marked eyes' if near else ''}")
    return points
