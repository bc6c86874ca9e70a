"""Finding the face that a crop was cut for, though it be tiny, tilted, or without chin and brow."""

import cmath
import math
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from PIL import Image

from facesr.arrays import Array
from facesr.imaging.detector import landmarks_in, models
from facesr.imaging.landmarks import anchors
from facesr.imaging.registration import warp

SIDES = (128, 256, 512)  # At which a crop is searched, for faces from all of it down to a sixth.
TILTS = (-25, 25, -50, 50)  # In degrees.
MARGIN = 64  # The detector needs room around a face, which the crop's edge is repeated to fill.
# For each pass over the sides: the least score, and the most face widths from the crop's middle.
PASSES = ((0, 0.6), (0, math.inf), (-0.5, 0.6))
SURE = 1.0  # A score at which a face is not looked for at other tilts, nor looked at again.
CLOSE_SIDE, CLOSE_EYE_DISTANCE = 192, 50


@dataclass(frozen=True, eq=False)
class Sighting:
    """The detector's `box` in a square `view`, which the (3, 2) `to_picture` maps to the crop."""

    view: Array
    to_picture: Array
    box: Any
    score: float

    def landmarks(self) -> Array:
        return np.c_[landmarks_in(self.view, self.box), np.ones(68)] @ self.to_picture

    def offset(self) -> float:
        """Return how far it lies from the view's middle, in its own widths."""
        centre, middle = self.box.center(), len(self.view) / 2
        return math.hypot(centre.x - middle, centre.y - middle) / self.box.width()


def landmarks_of_crop(image: Array) -> Array | None:
    """Return the (68, 2) landmarks of the face in an (H, W) or (H, W, 3) crop, or None."""
    grey = np.asarray(Image.fromarray(image).convert("L"))

    @cache
    def search(side: int, tilt: int) -> list[Sighting]:
        step, (height, width) = math.sqrt(grey.size) / side, grey.shape
        size = round(min(max(height, width) / step, 2 * side)) + MARGIN
        middle = complex(width - 1, height - 1) / 2
        return _search(grey, middle, cmath.rect(step, math.radians(tilt)), size)

    for limits, side in product(PASSES, SIDES):
        found = _central(search(side, 0), *limits)
        if found and found[0].score > SURE:
            points = found[0].landmarks()
            (x, y) = np.subtract(*anchors(points)[1::-1])
            return points if abs(y) < 0.2 * x else _closer_look(grey, points)
        found += [each for tilt in TILTS for each in _central(search(side, tilt), *limits)]
        if found:
            return _closer_look(grey, max(found, key=lambda each: each.score).landmarks())
    return None


def _closer_look(grey: Array, points: Array) -> Array:
    """The model places points well only on a face that is upright, and as large as its box."""
    left, right, mouth = anchors(points) @ [1, 1j]
    step = (right - left) / CLOSE_EYE_DISTANCE
    again = _central(_search(grey, (left + right + mouth) / 3, step, CLOSE_SIDE), *PASSES[-1])
    return again[0].landmarks() if again else points


def _search(grey: Array, middle: complex, step: complex, size: int) -> list[Sighting]:
    """Search a square around `middle`, x + iy, along whose rows the pixels lie `step` apart."""
    rows = np.array([step, 1j * step, middle - (size - 1) / 2 * (1 + 1j) * step])
    view = warp(grey, to_picture := np.c_[rows.real, rows.imag], (size, size))
    boxes, scores, _ = models()[0].run(view, 0, PASSES[-1][0])
    return [Sighting(view, to_picture, *each) for each in zip(boxes, scores, strict=True)]


def _central(sightings: list[Sighting], least_score: float, reach: float) -> list[Sighting]:
    """Return the face that is nearest to the middle, if it is clear enough and within `reach`."""
    near = [each for each in sightings if each.score > least_score and each.offset() < reach]
    return sorted(near, key=Sighting.offset)[:1]
