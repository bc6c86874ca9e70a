"""More training pairs from the same faces: mirrored, moved and, if asked, flawed at random."""

from typing import NamedTuple

import numpy as np

from facesr.arrays import Array
from facesr.imaging.sampling import sample
from facesr.methods.task import Pairs, Task

# The most of each flaw that a robust model is trained on, as in `Degradation`.
MOST_BLUR, MOST_NOISE, LEAST_QUALITY, MOST_LANDMARK_ERROR = 1.2, 12, 25, 0.06
FLAWED_SHARE = 0.4  # Of the faces, for each flaw.
SHIFTS_APART = 16  # In a small pixel; from the best penalties at 4x and 16x.
MIRROR_OFFSETS = range(-2, 3)
LOPSIDED = 0.5  # How unlike its mirror image the mean face may be, in the faces' variances.
KINDS_OF_FLAW = 256  # In one draw. Making a degradation takes longer than applying it.


class Batch(NamedTuple):
    high: Array
    low: Array
    moves: Array  # (n, 3): the shift down and across in large pixels, and whether it is mirrored.


class Sampler:
    """Draws pairs. Those whose small faces cannot be made anew are used as they are."""

    def __init__(
        self, training: Pairs, task: Task, shift: float, warp: float, mirror: bool, robust: bool
    ) -> None:
        self._training, self._task = training, task
        self._shift, self._warp, self._robust = shift, warp, robust
        self.varies = robust or bool(training.capture and (shift or warp or mirror))
        self._axis = _mirror_offset(training) if mirror and self.varies else None

    @property
    def variety(self) -> float:
        """About how many samples that are unlike one another each face gives."""
        return 1 + self.varies * (SHIFTS_APART * self._shift / self._task.degradation.scale) ** 2

    def draw(self, faces: Array, random: np.random.Generator) -> Batch:
        """Return a pair for each of these numbers of training faces."""
        moves = np.zeros((len(faces), 3), np.float32)
        high = np.empty((len(faces), *self._task.shape), np.float32)
        if self.varies:
            moves[:, :2] = np.round(random.normal(0, self._shift, (len(faces), 2)))
            moves[:, 2] = random.integers(1 + (self._axis is not None), size=len(faces))
        for face, number, move in zip(high, faces, moves, strict=True):
            face[:] = self._moved(self._training[number : number + 1].high[0], move, random)
        if self._robust:
            parts = np.array_split(high, min(len(high), KINDS_OF_FLAW))
            low = np.concatenate([self._flawed(part, random) for part in parts])
        elif self.varies and self._training.capture:
            low = self._training.capture(high)
        else:
            low = self._training.low[faces]
        return Batch(high, low.astype(np.float32), moves)

    def _moved(self, face: Array, move: Array, random: np.random.Generator) -> Array:
        (height, width), (down, across, mirrored) = face.shape, move.astype(int)
        if mirrored:
            face, across = face[:, ::-1], across + self._axis
        # A robust model is not told of these errors, whereas it is told of `move`.
        error = random.uniform(0, MOST_LANDMARK_ERROR) * (random.random() < FLAWED_SHARE)
        warp = np.hypot(self._warp * (random.random() < 0.5), error * self._robust)
        if not (warp and self.varies):
            rows = (np.arange(height) + down).clip(0, height - 1)
            return face[rows][:, (np.arange(width) + across).clip(0, width - 1)]
        centre = np.array([width - 1, height - 1]) / 2
        points = np.indices(face.shape)[::-1].reshape(2, -1).T - centre
        offset = (
            centre + np.array([across, down]) + random.normal(0, error * self._robust * centre / 2)
        )
        sources = points @ random.normal(np.eye(2), warp) + offset
        return sample(face, sources).reshape(face.shape).clip(0, 255)

    def _flawed(self, faces: Array, random: np.random.Generator) -> Array:
        blurred, noisy, compressed = random.random(3) < FLAWED_SHARE
        flaws = {
            "blur": blurred * random.uniform(0, MOST_BLUR),
            "noise": noisy * random.uniform(0, MOST_NOISE),
            "jpeg": int(random.integers(LEAST_QUALITY, 96)) if compressed else None,
        }
        return self._task.degradation.but(**flaws, seed=int(random.integers(2**31)))(faces)


def _mirror_offset(training: Pairs) -> int | None:
    """Return the shift that puts a mirror image in the faces' frame, unless that is lopsided."""
    faces = training[:: len(training) // 200 + 1].high
    mean = faces.mean(axis=0)
    errors = [
        np.mean(
            (mean[:, ::-1].take(np.arange(mean.shape[1]) + at, axis=1, mode="clip") - mean) ** 2
        )
        for at in MIRROR_OFFSETS
    ]
    symmetric = min(errors) < LOPSIDED * faces.var(axis=0).mean()
    return MIRROR_OFFSETS[np.argmin(errors)] if symmetric else None
