"""Facial landmarks: (x, y) from 0 at pixel centres, with left and right as seen in the picture."""

import numpy as np

from facesr.arrays import Array
from facesr.errors import InputError

LEFT_EYE, RIGHT_EYE, MOUTH = slice(36, 42), slice(42, 48), slice(48, 68)
# Each of iBUG's points' opposite number: jaw and brows, nose, eyes, and lips.
OPPOSITE = np.r_[
    16:-1:-1, 26:16:-1, 27:31, 35:30:-1, 45:41:-1, 47, 46, 39:35:-1, 41, 40,
    54:47:-1, 59:54:-1, 64:59:-1, 67:64:-1,
]  # fmt: skip


def anchors(points: Array) -> Array:
    """Return the centres of the left eye, right eye and mouth, from those 3 points or iBUG's 68."""
    if len(points) == 3:
        return points
    return np.array([points[part].mean(axis=0) for part in (LEFT_EYE, RIGHT_EYE, MOUTH)])


def anchors_inside(landmarks: Array, shape: tuple[int, ...]) -> Array:
    """Return the `anchors`, or refuse if they lie outside a picture of this shape."""
    check_inside(points := anchors(landmarks), shape)
    return points


def check_inside(points: Array, shape: tuple[int, ...]) -> None:
    outside = ((points < -0.5) | (points > np.array(shape[1::-1]) - 0.5)).any(axis=-1)
    for x, y in points[outside]:
        raise InputError(
            f"the point ({x:g}, {y:g}) lies outside the picture, "
            f"which is {shape[1]} wide and {shape[0]} high"
        )


def turn(first: Array, second: Array, below: Array) -> float:
    """Return twice the triangle's area, positive if `first` is on the left of an upright face."""
    (x, y), (u, v) = second - first, below - first
    return float(x * v - y * u)


def aflw_points(points: Array) -> Array:
    """Return AFLW's 21 points, which LM-CSS's section V uses, from iBUG's (..., 68, 2).

    iBUG has no ears, so the nearest points of the jaw stand in for them.
    """
    brows, eye_corners, nose = (17, 19, 21, 22, 24, 26), (36, 39, 42, 45), (31, 30, 35)
    mouth_corners, ears_and_chin = (48, 54), (2, 14, 8)
    single = points[..., [*brows, *eye_corners, *nose, *mouth_corners, *ears_and_chin], :]
    centres = [points[..., part, :].mean(axis=-2) for part in (LEFT_EYE, RIGHT_EYE, MOUTH)]
    return np.concatenate([single, np.stack(centres, axis=-2)], axis=-2)


def mirrored(points: Array, width: int) -> Array:
    """Return the (..., 3 or 68, 2) landmarks of mirror images, in pictures of this width."""
    order = OPPOSITE if points.shape[-2] == 68 else [1, 0, 2]
    return points[..., order, :] * [-1, 1] + [width - 1, 0]
