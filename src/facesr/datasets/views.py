"""The ways to look at a dataset's faces: in which frame, and with how good landmarks."""

from collections.abc import Iterator
from typing import Literal
from zlib import crc32

import numpy as np

from facesr.arrays import Array, to_bytes
from facesr.datasets.base import Dataset, Picture
from facesr.errors import InputError, about
from facesr.imaging import shapefree
from facesr.imaging.colour import luma
from facesr.imaging.landmarks import anchors, mirrored
from facesr.imaging.registration import EYE_DISTANCE, crop, register
from facesr.settings import Settings

Frame = Literal["aligned", "shape_free"]


class View(Settings):
    """Faces in a `frame` or, given a `side`, as squares in their own pose at that frame's size.

    The shape-free frame is grey, since its faces are large and may be very many.
    """

    frame: Frame = "aligned"
    side: int | None = None
    rescale: bool = True  # If not, a square has the picture's own pixels.
    landmark_error: float = 0  # The deviation of each coordinate, in pixels of the frame.
    mirror: bool = False  # Whether each face is followed by its mirror image.

    @property
    def region(self) -> Array | None:
        """The pixels that show the face, if not all do."""
        return shapefree.region() if self.frame == "shape_free" and not self.side else None

    def faces(self, dataset: Dataset, picture: Picture) -> Iterator[tuple[Array, Array | None]]:
        """Yield each face of the picture, with its landmarks if it keeps its own pose."""
        if self == View():
            yield dataset.face(picture), None
            return
        image = dataset.read(picture)
        with about(picture.path):
            landmarks = self._misplaced(dataset.landmarks(picture, image), picture)
            yield self._face(image, landmarks)
            if self.mirror:
                yield self._face(image[:, ::-1], mirrored(landmarks, image.shape[1]))

    @property
    def _eye_distance(self) -> float:
        return shapefree.EYE_DISTANCE if self.frame == "shape_free" else EYE_DISTANCE

    def _misplaced(self, landmarks: Array, picture: Picture) -> Array:
        if not self.landmark_error:
            return landmarks
        # The aligned frame rests on three points, and means of many would lose their error.
        points = landmarks if self.frame == "shape_free" or self.side else anchors(landmarks)
        left, right, _ = anchors(landmarks)
        deviation = self.landmark_error * np.linalg.norm(right - left) / self._eye_distance
        return np.random.default_rng(crc32(picture.name.encode())).normal(points, deviation)

    def _face(self, image: Array, landmarks: Array) -> tuple[Array, Array | None]:
        if self.frame == "aligned" and not self.side:
            return register(image, landmarks), None
        if len(landmarks) != 68:
            raise InputError("a shape-free face, or one in its own pose, needs 68 landmarks")
        if self.frame == "aligned" and self.side:
            return crop(image, landmarks, self.side, self.rescale)
        if self.side:
            square, points = crop(image, landmarks, self.side, True, self._eye_distance, order=3)
            return to_bytes(luma(square[None])[0]), points
        return to_bytes(luma(shapefree.render(image, landmarks)[None])[0]), None
