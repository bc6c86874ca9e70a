"""One face in three dimensions, turned and stretched onto any landmarks, as in 3DGEM."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import scipy

from facesr.arrays import Array
from facesr.errors import InputError
from facesr.imaging.landmarks import OPPOSITE
from facesr.imaging.resize import cubic_matrix

SHAPE = (225, 225)
TABLE = Path(__file__).with_name("generic-face.txt")
SPACING = 8  # Pixels between the table's depths.

# The jaw's points follow the outline, wherever on the head that is. The rest are features.
JAW, FEATURES = slice(0, 17), slice(17, 68)


@dataclass(frozen=True)
class Projection:
    """The generic face as one picture shows it: where each pixel of the (H, W) frame lies there."""

    sources: Array  # (H, W, 2): where in the picture.
    borrowed: Array  # (H, W): how much of the pixel must come from the face's other side.
    step: float  # The picture's pixels for one of the frame's, where nothing is foreshortened.
    to_camera: Array  # (3,): a direction, in the generic face's axes.


@dataclass(frozen=True)
class GenericFace:
    """The mean face in three dimensions, seen from the front in the shape-free frame.

    `view` fits it to a picture's (68, 2) landmarks. Lengths are in the frame's pixels, and depth
    grows towards the camera.
    """

    landmarks: Array  # (68, 3): x, y and depth.
    depths: Array  # (29, 29): at every SPACING-th pixel each way.

    @classmethod
    def load(cls) -> Self:
        left = np.loadtxt(TABLE, skiprows=70)
        return cls(np.loadtxt(TABLE, skiprows=1, max_rows=68), np.c_[left, left[:, -2::-1]])

    @cached_property
    def weights(self) -> Array:
        """(H, W, 68): how far each pixel follows each landmark."""
        from facesr.imaging.mesh import smooth_weights

        weights = smooth_weights(self.landmarks[:, :2], SHAPE)
        # No triangulation of these points is symmetric, but its mean with its mirror image is.
        return np.ascontiguousarray((weights + weights[:, ::-1, OPPOSITE]) / 2, np.float32)

    @cached_property
    def surface(self) -> Array:
        """(H, W, 4): each pixel's x, y, depth and 1."""
        rows, columns = (
            cubic_matrix(known, np.arange(length) / SPACING, edge="clamp")
            for known, length in zip(self.depths.shape, SHAPE, strict=True)
        )
        depth = rows @ self.depths @ columns.T
        # The table is too coarse to pass through the landmarks by itself.
        at_landmarks = scipy.ndimage.map_coordinates(depth, self.landmarks.T[1::-1], mode="nearest")
        depth += self.weights @ (self.landmarks[:, 2] - at_landmarks)
        return np.dstack([*np.indices(SHAPE)[::-1], depth, np.ones(SHAPE)])

    def camera(self, landmarks: Array) -> Array:
        """Return the (4, 2) affine map from [x, y, depth, 1] that best gives these landmarks."""
        return np.linalg.lstsq(self._points[FEATURES], landmarks[FEATURES])[0]

    def view(self, landmarks: Array) -> Projection:
        camera = self.camera(landmarks)
        step, narrowest = np.linalg.svd(camera[:2], compute_uv=False)
        if step < 0.01 or narrowest < step / 10:
            raise InputError("the landmarks lie at one point or on one line")
        # In the frame's own axes, a point seems to move by this much for each unit of its depth.
        yaw, pitch = np.linalg.solve(camera[:2].T, camera[2])
        departures = landmarks - self._outlined(yaw) @ camera
        if np.linalg.det(camera[:2]) < 0 or departures.std() > 50 * step:
            raise InputError("the landmarks make no face; they should be (x, y), in iBUG's order")
        elastic = self.weights.reshape(-1, 68) @ departures.astype(np.float32)
        sources = (self.surface.reshape(-1, 4) @ camera + elastic).reshape(*SHAPE, 2)
        return Projection(sources, self._borrowed(yaw), float(step), np.array([-yaw, -pitch, 1]))

    @cached_property
    def _points(self) -> Array:
        return np.c_[self.landmarks, np.ones(68)]

    def _outlined(self, yaw: float) -> Array:
        """Return the landmarks, with those of the far jaw moved along their rows to the outline."""
        points, side = self._points.copy(), np.sign(yaw)
        for point in points[9:17] if side > 0 else points[:8]:
            row = self.surface[round(point[1])]
            candidates = np.vstack([point, row[side * row[:, 0] < side * point[0]]])
            point[[0, 2]] = candidates[np.argmax(candidates @ [side, 0, abs(yaw), 0]), [0, 2]]
        return points

    def _borrowed(self, yaw: float) -> Array:
        """Return 1 where the nose or the cheek is in the way, fading to 0 around there."""
        # A surface seen almost edge on is as good as hidden, so turn the face somewhat further.
        middle, turn = SHAPE[1] // 2, abs(yaw) * (1 + abs(yaw))
        across = self.surface[:, middle:, 0] + turn * self.surface[:, middle:, 2]
        hidden = across < np.maximum.accumulate(across, axis=1)
        share = np.zeros(SHAPE)
        if hidden.any():
            # The generic depths misplace the outline by more, the more the face is turned.
            width = 3 + 2 * round(10 * min(abs(yaw), 1))
            widened = scipy.ndimage.maximum_filter(hidden, width).astype(float)
            share[:, middle:] = scipy.ndimage.uniform_filter(widened, width).round(6)
        return share if yaw > 0 else share[:, ::-1]
