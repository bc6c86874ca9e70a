"""One face in three dimensions, turned and stretched onto any landmarks, as in 3DGEM."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from scipy import ndimage

from facesr.arrays import Array
from facesr.imaging.mesh import smooth_weights
from facesr.imaging.resize import cubic_matrix

SHAPE = (225, 225)
TABLE = Path(__file__).with_name("generic-face.txt")
SPACING = 8  # Pixels between the table's depths.

# The jaw's points follow the outline, wherever on the head that is. The rest are features.
JAW, FEATURES = slice(0, 17), slice(17, 68)
# Each landmark's opposite number.
MIRROR = np.r_[
    16:-1:-1, 26:16:-1, 27:31, 35:30:-1, 45:41:-1, 47, 46, 39:35:-1, 41, 40,
    54:47:-1, 59:54:-1, 64:59:-1, 67:64:-1,
]  # fmt: skip


@dataclass(frozen=True)
class View:
    """How a picture shows each pixel of the frame."""

    sources: Array  # (H, W, 2): where in the picture.
    nearness: Array  # (H, W): of two pixels with one source, the nearer is seen.
    hidden: Array  # (H, W): whether the nose or the cheek is in the way.
    step: float  # The picture's pixels for one of the frame's, where nothing is foreshortened.


@dataclass(frozen=True)
class GenericFace:
    """Lengths are in the frame's pixels, and depth grows towards the camera."""

    landmarks: Array  # (68, 3)
    depths: Array  # At every SPACING-th pixel each way.

    @classmethod
    def load(cls) -> Self:
        left = np.loadtxt(TABLE, skiprows=70)
        return cls(np.loadtxt(TABLE, skiprows=1, max_rows=68), np.c_[left, left[:, -2::-1]])

    @cached_property
    def weights(self) -> Array:
        """(H, W, 68): how far each pixel follows each landmark."""
        # The mesh is held still by a ring of points well outside the frame.
        ring = (np.array(SHAPE[::-1]) - 1) * (0.5 + 0.9 * _circle(16))
        weights = smooth_weights(np.r_[self.landmarks[:, :2], ring], SHAPE)[..., :68]
        # No triangulation of these points is symmetric, but its mean with its mirror image is.
        return np.ascontiguousarray((weights + weights[:, ::-1, MIRROR]) / 2, np.float32)

    @cached_property
    def surface(self) -> Array:
        """(H, W, 4): each pixel's x, y, depth and 1."""
        rows, columns = (
            cubic_matrix(known, np.arange(length) / SPACING, edge="clamp")
            for known, length in zip(self.depths.shape, SHAPE, strict=True)
        )
        depth = rows @ self.depths @ columns.T
        # The table is too coarse to pass through the landmarks by itself.
        at_landmarks = ndimage.map_coordinates(depth, self.landmarks.T[1::-1], mode="nearest")
        depth += self.weights @ (self.landmarks[:, 2] - at_landmarks)
        return np.dstack([*np.indices(SHAPE)[::-1], depth, np.ones(SHAPE)])

    def camera(self, landmarks: Array) -> Array:
        """Return the (4, 2) affine map from [x, y, depth, 1] that best gives these landmarks."""
        return np.linalg.lstsq(self._points[FEATURES], landmarks[FEATURES])[0]

    def view(self, landmarks: Array) -> View:
        camera = self.camera(landmarks)
        # In the frame's own axes, a point seems to move by this much for each unit of its depth.
        turn = np.linalg.solve(camera[:2].T, camera[2])
        across = self.surface @ [1, 0, turn[0], 0]
        departures = landmarks - self._outlined(across, turn[0]) @ camera
        elastic = self.weights.reshape(-1, 68) @ departures.astype(np.float32)
        sources = self.surface.reshape(-1, 4) @ camera + elastic
        # Along a row, a pixel is hidden if one on its nearer side has moved past it.
        if turn[0] > 0:
            hidden = across < np.maximum.accumulate(across, axis=1)
        else:
            hidden = across > np.minimum.accumulate(across[:, ::-1], axis=1)[:, ::-1]
        step = float(np.linalg.norm(camera[:2], 2))
        return View(sources.reshape(*SHAPE, 2), self.surface @ [*-turn, 1, 0], hidden, step)

    @cached_property
    def _points(self) -> Array:
        return np.c_[self.landmarks, np.ones(68)]

    def _outlined(self, across: Array, turn: float) -> Array:
        """Return the landmarks, with those of the far jaw moved along their rows to the outline."""
        points, side = self._points.copy(), 1 if turn > 0 else -1
        for point in points[9:17] if side > 0 else points[:8]:
            row = min(round(point[1]), SHAPE[0] - 1)
            inwards = side * (np.arange(SHAPE[1]) - point[0]) < 0
            reach = np.where(inwards, side * across[row], -np.inf)
            if reach.max() > side * (point[0] + turn * point[2]):
                point[[0, 2]] = self.surface[row, reach.argmax(), [0, 2]]
        return points


def _circle(count: int) -> Array:
    angles = np.arange(count) * 2 * np.pi / count
    return np.c_[np.cos(angles), np.sin(angles)]
