"""The training faces, in their own poses: ready to be warped to a face, or cut into parts."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from facesr.arrays import Array, Shape
from facesr.imaging.degradation import Degradation
from facesr.imaging.landmarks import mirrored
from facesr.imaging.points import Points
from facesr.imaging.registration import EYE_DISTANCE

# Each face is used as it is and mirrored; those of a small set several times, moved a little.
FEWEST_SAMPLES = 750
PART_PIXELS = 10_000_000  # In all the parts together.
HELD_OUT = 0.2  # The share of the people on whom the uncertainty is learnt.


@dataclass(frozen=True, eq=False)
class TrainingFaces:
    images: Array  # (n, side, side) bytes of luma, with about EYE_DISTANCE between the eyes.
    landmarks: Array  # (n, 3 or 68, 2)
    people: Array  # (n,) numbers from 0.
    description: dict[str, Any]
    files: list[Path]  # All pictures of the set, used or not.
    rejected: dict[Path, str]  # With the reasons.

    def warped(
        self, points: Points, jitter: float, degradation: Degradation, shape: Shape
    ) -> Iterator[Array]:
        """Return batches of faces in the large frame of a small face that has these points.

        `jitter` is the deviation, in eye distances, by which each of their points is misplaced.
        """
        from facesr.imaging.warping import warp_in_batches

        random = np.random.default_rng(0)
        images, landmarks = self._samples()
        own, theirs = points.matched(landmarks)
        # Moved as a whole, since independent errors in many close points would fold the face.
        moves = random.normal(0, jitter * EYE_DISTANCE, (len(theirs), 3, 2))
        shares = np.c_[own, np.ones(len(own))] @ np.linalg.inv(np.c_[points.anchors, np.ones(3)])
        return warp_in_batches(images, theirs + shares @ moves, degradation.to_large(own), shape)

    def parts(self, side: int) -> Iterator[Array]:
        """Yield batches of squares of the faces, so cut that no place in them is special."""
        random, edge = np.random.default_rng(0), self.images.shape[1] // 2 - EYE_DISTANCE
        middles = self.images[:, edge:-edge, edge:-edge]
        repeated = np.pad(middles, [(0, 0), (0, side), (0, side)], "reflect")
        count = max(PART_PIXELS // side**2, len(middles))
        faces = np.arange(count) * len(middles) // count
        for some in np.array_split(faces, count // 64):
            draws = random.integers(0, [*middles.shape[1:], 4], (len(some), 3))
            cuts = zip(some, *draws.T, strict=True)
            yield np.array([np.rot90(repeated[i, y:, x:][:side, :side], k) for i, y, x, k in cuts])

    def held_out(self, count: int) -> Array:
        """Return which of `count` warped faces or parts show people whom the others do not."""
        samples = np.arange(count)
        # Of a single person, other pictures are the best there is.
        ranks = self.people[samples * len(self.people) // count] if self.people.any() else samples
        return ranks >= int((1 - HELD_OUT) * (ranks.max() + 1))

    def _samples(self) -> tuple[Array, Array]:
        """One face's copies stand together, since a method may hold out the last few."""
        count, _, width = self.images.shape
        copies = 2 * math.ceil(FEWEST_SAMPLES / (2 * count))
        images, landmarks = (each.repeat(copies, axis=0) for each in (self.images, self.landmarks))
        images[1::2] = images[1::2, :, ::-1]
        landmarks[1::2] = mirrored(landmarks[1::2], width)
        return images, landmarks
