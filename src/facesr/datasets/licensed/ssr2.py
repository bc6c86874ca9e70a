"""The experiments of the SSR2 paper's sections 4.1, 4.2 and 4.7."""

import math
from operator import attrgetter
from pathlib import Path

import numpy as np
from PIL import Image

from facesr.arrays import Array
from facesr.datasets.base import Picture
from facesr.datasets.licensed import feret, frgc, multipie
from facesr.datasets.licensed.base import LicensedProtocol
from facesr.datasets.licensed.choice import draw, draw_people
from facesr.imaging.detector import landmarks_of_head
from facesr.imaging.landmarks import anchors

QUERIES, MATES = 341, 104  # All the queries, and those of people who are in the gallery.
VALIDATING = 100
# The corners of the detector's box, in eye distances from between the eyes.
FACE_BOX = np.array([[-1.2, -0.7], [1.2, 1.7]])


class MultiPIEProtocol(LicensedProtocol):
    """Multi-PIE's first session, upscaled with the 40,000 or so faces of SSR2-DB."""

    sets = (multipie.SOURCE, frgc.SOURCE, feret.SOURCE)

    def pictures(self, data: Path, role: str) -> list[Picture]:
        match role:
            case "probe":
                return multipie.neutral(data, [1])
            case "validation_probe":
                return self._partition(data)[1]
            case "train":
                return self._partition(data)[2] + frgc.all_stills(data)
        return []

    def landmarks(self, picture: Picture, image: Array) -> Array:
        """Return 68 points from one model for all three sets, so that their shapes agree."""
        if picture.landmarks is None:
            return super().landmarks(picture, image)
        eyes = anchors(picture.landmarks)[:2]
        box = eyes.mean(axis=0) + FACE_BOX * math.dist(*eyes)
        # In grey it is quicker, which tells over 40,000 large pictures.
        return landmarks_of_head(np.asarray(Image.fromarray(image).convert("L")), box, eyes)

    def _partition(self, data: Path) -> tuple[list[Picture], list[Picture], list[Picture]]:
        """Deal those who missed session 1, and FERET, to the strangers, validation and training."""
        tested = {picture.subject for picture in multipie.neutral(data, [1])}
        pool = multipie.neutral(data, [2, 3]) + feret.all_frontal(data)
        pool = [picture for picture in pool if picture.subject not in tested]
        people = draw_people(pool, self.seed)
        # The limits leave people to train on in a partial copy of the sets.
        queried = min(QUERIES - MATES, len(people) // 3)
        held_out = queried + min(VALIDATING, len(people) // 6)
        training = {picture.subject for picture in people[held_out:]}
        return (
            sorted(people[:queried], key=attrgetter("name")),
            sorted(people[queried:held_out], key=attrgetter("name")),
            [picture for picture in pool if picture.subject in training],
        )


class VerificationProtocol(MultiPIEProtocol):
    """Queries from Multi-PIE's later sessions and FERET, against the first session's people."""

    open_set = True

    def pictures(self, data: Path, role: str) -> list[Picture]:
        match role:
            case "gallery":
                return multipie.neutral(data, [1])
            case "probe":
                known = {picture.subject for picture in multipie.neutral(data, [1])}
                again = [p for p in multipie.neutral(data, [2]) if p.subject in known]
                return draw(again, MATES, self.seed) + self._partition(data)[0]
        return super().pictures(data, role)
