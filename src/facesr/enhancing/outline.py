"""The part of a picture that counts as the face: an oval, and a rim over which it fades."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from facesr.arrays import Array, Shape
from facesr.imaging.patches import Box
from facesr.imaging.points import Points

# In eye distances: how far the oval's centre lies below the eyes, and its half width and height.
DROP, RADII = 0.45, np.array([0.95, 1.2])
RIM = 0.25  # As a share of the radii.


@dataclass(frozen=True, eq=False)
class Outline:
    """An oval around a face, tilted as its eyes are, in the input's pixels."""

    centre: Array  # (2,): x and y.
    axes: Array  # (2, 2): the half axes as rows: across the face, and down it.

    @classmethod
    def of(cls, points: Points) -> Self:
        left, right, _ = points.anchors
        x, y = (right - left) * points.size / np.hypot(*right - left)
        axes = np.array([[x, y], [-y, x]])
        return cls((left + right) / 2 + DROP * axes[1], RADII[:, None] * axes)

    def box(self, shape: Shape) -> Box:
        """Return the rows and columns of a picture that hold the oval and its rim."""
        reach = (1 + RIM) * np.hypot(*self.axes)
        left, top = np.maximum(np.round(self.centre - reach), 0).astype(int).tolist()
        right, bottom = (np.round(self.centre + reach).astype(int) + 1).tolist()
        return slice(top, min(bottom, shape[0])), slice(left, min(right, shape[1]))

    def weights(self, rows: Array, columns: Array) -> Array:
        """Return, on a grid of positions, 1 in the oval, falling smoothly to 0 across the rim."""
        x, y = columns - self.centre[0], rows[:, None] - self.centre[1]
        radius = np.hypot(*(x * u + y * v for u, v in np.linalg.inv(self.axes).T))
        return (1 + np.cos(np.pi * np.clip((radius - 1) / RIM, 0, 1))) / 2

    def inside(self, box: Box) -> Array:
        """Return which pixels of a part of the picture lie in the oval."""
        return self.weights(*(np.r_[span] for span in box)) == 1
