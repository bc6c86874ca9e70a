"""The experiments of the LM-CSS paper's section VI: which licensed set plays which role."""

from pathlib import Path
from typing import ClassVar

from facesr.arrays import Array
from facesr.datasets.base import Picture
from facesr.datasets.licensed import ar, caspeal, feret, frgc, ijba, meds, multipie
from facesr.datasets.licensed.base import LicensedProtocol
from facesr.datasets.licensed.folders import LicensedSet
from facesr.imaging.detector import landmarks_of_head


class FrontalProtocol(LicensedProtocol):
    """The frontal faces that methods and recognisers learn from; a protocol adds its tests."""

    sets: ClassVar[tuple[LicensedSet, ...]] = (feret.SOURCE, multipie.SOURCE, ar.SOURCE)

    def pictures(self, data: Path, role: str) -> list[Picture]:
        if role == "train":
            return feret.frontal(data, self.seed) + multipie.frontal(data, self.seed)
        return ar.unoccluded(data) if role == "extra_train" else []


class FRGCProtocol(FrontalProtocol):
    """Uncontrolled FRGC pictures against studio ones, with MEDS-II's people as distractors."""

    sets = (*FrontalProtocol.sets, frgc.SOURCE, meds.SOURCE)

    def pictures(self, data: Path, role: str) -> list[Picture]:
        match role:
            case "gallery":
                return frgc.controlled(data, self.seed) + meds.frontal(data, self.seed)
            case "probe":
                return frgc.uncontrolled(data, self.seed)
        return super().pictures(data, role)


class CASPEALProtocol(FrontalProtocol):
    """CAS-PEAL's expressions against its neutral gallery."""

    sets = (*FrontalProtocol.sets, caspeal.SOURCE)

    def pictures(self, data: Path, role: str) -> list[Picture]:
        match role:
            case "gallery":
                return caspeal.gallery(data)
            case "probe":
                return caspeal.expressions(data, self.seed)
        return super().pictures(data, role)


class ARProtocol(FrontalProtocol):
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
        return self.detect(picture, image)
