"""More training pairs from the same faces: mirrored, moved and, if asked, blended or corrupted."""

from typing import NamedTuple

import numpy as np
from pydantic import Field

from facesr.arrays import Array
from facesr.imaging.sampling import sample
from facesr.methods.framework.task import Pairs, Task
from facesr.methods.ours.mirroring import mirror_offset
from facesr.settings import Settings

# The most of each corruption that a robust model is trained on, as in `Degradation`.
MOST_BLUR, MOST_NOISE, LEAST_QUALITY, MOST_LANDMARK_ERROR = 1.2, 12, 25, 0.06
MOST_SHIFT = 16  # In large pixels.
CORRUPTED_SHARE = 0.4  # Of the faces, for each corruption.
SHIFTS_APART = 16  # In a small pixel; from the best penalties at 4x and 16x.
TONE = 0.2  # The deviation of the logarithms of a blended face's gamma and gain.
KINDS_OF_CORRUPTION = 256  # In one draw. Making a degradation takes longer than applying it.


class Samples(NamedTuple):
    """Training pairs as they were drawn: (n, H, W) `high` and (n, h, w) `low`, in float32."""

    high: Array
    low: Array
    moves: Array  # (n, 3): the shift down and across in large pixels, and whether it is mirrored.


class Augmentation(Settings):
    """The settings for how a `Sampler` varies the training faces."""

    shift: float = Field(
        1.5, ge=0, le=MOST_SHIFT, description="of training faces: a deviation, in pixels"
    )
    warp: float = Field(0.03, ge=0, le=0.2, description="of half of them: a deviation, as a share")
    mirror: bool = Field(True, description="whether to learn from mirror images too")
    blend: float = Field(0, ge=0, le=1, description="share of them mixed with another")
    robust: bool = Field(False, description="whether to learn from all corruptions at once")


class Sampler:
    """Draws training pairs: a large face is varied at random, and its small one made anew.

    Pairs without a `capture`, whose small faces cannot be made anew, are used as they are.
    """

    def __init__(self, training: Pairs, task: Task, how: Augmentation) -> None:
        self._training, self._task, self._how = training, task, how
        changes = how.shift or how.warp or how.mirror or how.blend
        self.varies = how.robust or bool(training.capture and changes)
        self.mirror_offset = mirror_offset(training) if how.mirror and self.varies else None

    @property
    def variety(self) -> float:
        """About how many samples that are unlike one another each face gives."""
        return (
            1 + self.varies * (SHIFTS_APART * self._how.shift / self._task.degradation.scale) ** 2
        )

    def draw(self, faces: Array, random: np.random.Generator) -> Samples:
        """Return a pair for each of these numbers of training faces."""
        moves = np.zeros((len(faces), 3), np.float32)
        high = np.empty((len(faces), *self._task.shape), np.float32)
        if self.varies:
            moves[:, :2] = np.round(random.normal(0, self._how.shift, (len(faces), 2)))
            moves[:, 2] = random.integers(1 + (self.mirror_offset is not None), size=len(faces))
        for face, number, move in zip(high, faces, moves, strict=True):
            face[:] = self._moved(self._blended(number, random), move, random)
        if self._how.robust:
            parts = np.array_split(high, min(len(high), KINDS_OF_CORRUPTION))
            low = np.concatenate([self._corrupted(part, random) for part in parts])
        elif self.varies and self._training.capture:
            low = self._training.capture(high)
        else:
            low = self._training.low[faces]
        return Samples(high, low.astype(np.float32), moves)

    def _blended(self, number: int, random: np.random.Generator) -> Array:
        """Registered faces mix into a plausible new person, which delays learning them by heart."""
        if not (self.varies and self._how.blend and random.random() < self._how.blend):
            return self._training[number : number + 1].high[0]
        face, other = self._training[np.array([number, random.integers(len(self._training))])].high
        face = (face + random.uniform(0, 0.5) * (other - face)).clip(0) / 255
        gamma, gain = np.exp(random.normal([0, -TONE / 2], TONE))
        return (255 * gain * face**gamma).clip(0, 255)

    def _moved(self, face: Array, move: Array, random: np.random.Generator) -> Array:
        (height, width), (down, across, mirrored) = face.shape, move.astype(int)
        if mirrored:
            face, across = face[:, ::-1], across + self.mirror_offset
        # A robust model is not told of these errors, whereas it is told of `move`.
        error = random.uniform(0, MOST_LANDMARK_ERROR) * (random.random() < CORRUPTED_SHARE)
        warp = np.hypot(self._how.warp * (random.random() < 0.5), error * self._how.robust)
        if not (warp and self.varies):
            rows = (np.arange(height) + down).clip(0, height - 1)
            return face[rows][:, (np.arange(width) + across).clip(0, width - 1)]
        centre = np.array([width - 1, height - 1]) / 2
        points = np.indices(face.shape)[::-1].reshape(2, -1).T - centre
        offset = (
            centre
            + np.array([across, down])
            + random.normal(0, error * self._how.robust * centre / 2)
        )
        sources = points @ random.normal(np.eye(2), warp) + offset
        return sample(face, sources).reshape(face.shape).clip(0, 255)

    def _corrupted(self, faces: Array, random: np.random.Generator) -> Array:
        blurred, noisy, compressed = random.random(3) < CORRUPTED_SHARE
        corruptions = {
            "blur": blurred * random.uniform(0, MOST_BLUR),
            "noise": noisy * random.uniform(0, MOST_NOISE),
            "jpeg": int(random.integers(LEAST_QUALITY, 96)) if compressed else None,
        }
        return self._task.degradation.but(**corruptions, seed=int(random.integers(2**31)))(faces)
