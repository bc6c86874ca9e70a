"""The training faces, in their own poses: ready to be warped to a face, or cut into parts."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from facesr.arrays import Array
from facesr.imaging.landmarks import mirrored
from facesr.imaging.registration import EYE_DISTANCE
from facesr.methods.framework.aligned_dictionary import AlignedDictionary
from facesr.methods.safeguards.top_up import copies_of_each, mirrored_copies

# Each face is used as it is and mirrored; those of a small set several times, moved a little.
FEWEST_SAMPLES = 750
PART_PIXELS = 10_000_000  # In all the parts together.
HELD_OUT = 0.2  # The share of the people on whom the uncertainty is learnt.


@dataclass(frozen=True, eq=False)
class TrainingFaces:
    """The faces that `enhance` learns from: grey squares, each in the pose of its photograph."""

    images: Array  # (n, side, side) bytes of luma, with about EYE_DISTANCE between the eyes.
    landmarks: Array  # (n, 3 or 68, 2)
    people: Array  # (n,): whose face each is, as numbers from 0.
    description: dict[str, Any]  # For the record.
    files: list[Path]  # All pictures of the set, used or not.
    rejected: dict[Path, str]  # With the reasons.

    @cached_property
    def dictionary(self) -> AlignedDictionary:
        """The faces, topped up with mirrored copies, which the jitter of their points shifts."""
        count, _, width = self.images.shape
        copies = copies_of_each(count, FEWEST_SAMPLES)
        landmarks = self.landmarks.repeat(copies, axis=0)
        landmarks[1::2] = mirrored(landmarks[1::2], width)
        return AlignedDictionary(mirrored_copies(self.images, copies), landmarks)

    def parts(self, side: int) -> Array:
        """Return (count, side, side) squares of the faces, so cut that no place is special."""
        random, edge = np.random.default_rng(0), self.images.shape[1] // 2 - EYE_DISTANCE
        middles = self.images[:, edge:-edge, edge:-edge]
        repeated = np.pad(middles, [(0, 0), (0, side), (0, side)], "reflect")
        count = max(PART_PIXELS // side**2, len(middles))
        faces = np.arange(count) * len(middles) // count
        cuts = zip(faces, *random.integers(0, [*middles.shape[1:], 4], (count, 3)).T, strict=True)
        return np.array([np.rot90(repeated[i, y:, x:][:side, :side], k) for i, y, x, k in cuts])

    def held_out(self, count: int) -> Array:
        """Return which of `count` warped faces or parts show people whom the others do not."""
        samples = np.arange(count)
        # Of a single person, other pictures are the best there is.
        ranks = self.people[samples * len(self.people) // count] if self.people.any() else samples
        return ranks >= int((1 - HELD_OUT) * (ranks.max() + 1))
