"""The points of one face, in any of the usual layouts, checked and put in one order."""

from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from facesr.arrays import Array, Shape
from facesr.errors import InputError
from facesr.imaging.landmarks import OPPOSITE, aflw_points, anchors, check_inside, turn

# "5" is the eyes, the nose's tip and the mouth's corners. "dlib 5" is the outer and inner corner
# of the right eye, those of the left, and the nose's base.
Layout = Literal["3", "5", "dlib 5", "68"]
COUNTS = (3, 5, 68)  # Of the points in those.
SMALLEST = 2  # Pixels between the eyes.


@dataclass(frozen=True, eq=False)
class Points:
    """The landmarks of one face, with the layout that tells which is which.

    Left is the side that would be on the picture's left if the face were upright.
    """

    layout: Layout
    xy: Array  # (3, 5 or 68, 2): x and y, from 0 at the centre of the top left pixel.

    @classmethod
    def of(cls, points: ArrayLike) -> Self:
        """Tell the layout of (3, 5 or 68, 2) points, and swap left and right where need be."""
        try:
            xy = np.array(points, float)
        except (TypeError, ValueError):
            raise InputError("the points should be pairs of numbers, x and y") from None
        if xy.shape not in [(count, 2) for count in COUNTS]:
            found = len(xy) if xy.shape[1:] == (2,) else f"an array of shape {xy.shape}"
            raise InputError(f"a face needs 3, 5 or 68 points (x, y), not {found}")
        if not (np.abs(xy) < 1e9).all():
            raise InputError("the points should be finite numbers")
        if len(xy) == 3:
            return cls("3", _eyes_in_order(xy, xy[2]))
        if len(xy) == 68:
            return cls("68", xy if turn(*anchors(xy)) > 0 else xy[OPPOSITE])
        if _on_a_line(xy[:4]):
            return cls("dlib 5", xy if turn(xy[2], xy[0], xy[4]) > 0 else xy[[2, 3, 0, 1, 4]])
        xy = _eyes_in_order(xy, xy[3:].mean(axis=0))
        return cls("5", xy if (xy[4] - xy[3]) @ (xy[1] - xy[0]) > 0 else xy[[0, 1, 2, 4, 3]])

    @classmethod
    def several(cls, points: Any) -> list[Self]:
        """Read the points of one face, or a list of faces, which may differ in layout."""
        try:
            nested = np.ndim(points[0][0]) > 0
        except (IndexError, KeyError, TypeError, ValueError):
            nested = False
        return [cls.of(face) for face in (points if nested else [points])]

    @property
    def anchors(self) -> Array:
        """(3, 2): the centres of the left eye, the right eye and the mouth."""
        if self.layout == "5":
            return np.array([*self.xy[:2], self.xy[3:].mean(axis=0)])
        if self.layout == "dlib 5":
            between = self.xy[:4].mean(axis=0)
            mouth = between + 1.5 * (self.xy[4] - between)
            return np.array([self.xy[2:4].mean(axis=0), self.xy[:2].mean(axis=0), mouth])
        return anchors(self.xy)

    @property
    def eye_distance(self) -> float:
        """The pixels between the centres of the eyes."""
        left, right, _ = self.anchors
        return float(np.hypot(*right - left))

    @property
    def size(self) -> float:
        """The pixels between the eyes; for a face turned aside, as if it were not."""
        left, right, mouth = self.anchors
        return max(self.eye_distance, float(np.hypot(*mouth - (left + right) / 2)) / 1.1)

    def check(self, shape: Shape) -> None:
        """Refuse points that cannot be those of a face in a picture of this shape."""
        # A jaw or a brow may be cut off by the picture's edge.
        check_inside(self.anchors if self.layout == "68" else self.xy, shape)
        left, right, mouth = self.anchors
        if abs(turn(left, right, mouth)) <= 0.15 * self.size**2:
            raise InputError("the eyes and the mouth lie on one line, or nearly")
        if self.size < SMALLEST:
            raise InputError(
                f"the eyes are under {SMALLEST} pixels apart; points are in pixels, not in shares"
            )

    def matched(self, landmarks: Array) -> tuple[Array, Array]:
        """Return the points that this face shares with (n, 3 or 68, 2) others: its and theirs."""
        if landmarks.shape[1] == 3:
            return self.anchors, landmarks
        if self.layout == "68":
            return aflw_points(self.xy), aflw_points(landmarks)
        if self.layout == "dlib 5":
            return self.xy, landmarks[:, [45, 42, 36, 39, 33]]
        centres = aflw_points(landmarks)[:, -3:]
        if self.layout == "5":
            return self.xy, np.hstack([centres[:, :2], landmarks[:, [30, 48, 54]]])
        return self.xy, centres


def _eyes_in_order(xy: Array, mouth: Array) -> Array:
    return xy if turn(xy[0], xy[1], mouth) > 0 else xy[[1, 0, *range(2, len(xy))]]


def _on_a_line(xy: Array) -> bool:
    along, across = np.linalg.svd(xy - xy.mean(axis=0), compute_uv=False)
    return bool(across < 0.25 * along)
