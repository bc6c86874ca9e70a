"""Bringing a face from its photograph to a common frame."""

from typing import Literal

import numpy as np
import skimage

from facesr.arrays import Array, Shape, to_bytes
from facesr.errors import InputError
from facesr.imaging.landmarks import anchors_inside

# LM-CSS, section VI. As in the authors' code, eyes that are 41 pixels apart count as 40.
EYE_DISTANCE = 40
TEMPLATE_SHAPE = (67, 67)
TEMPLATE_ANCHORS = np.array([[12, 12], [53, 12], [32.5, 53]])

# What lies beyond a picture, in NumPy's words: its edge repeated, or its mirror image.
Beyond = Literal["edge", "symmetric"]


def register(image: Array, landmarks: Array) -> Array:
    """Return the face under the affine map that takes its eyes and mouth to the template's."""
    points = anchors_inside(landmarks, image.shape)
    to_picture = np.linalg.solve(np.c_[TEMPLATE_ANCHORS, np.ones(3)], points)
    if np.linalg.cond(to_picture[:2]) > 20:
        raise InputError("the eyes and mouth lie on one line")
    return warp(image, to_picture, TEMPLATE_SHAPE)


def crop(
    image: Array,
    landmarks: Array,
    side: int,
    rescale: bool,
    eye_distance: float = EYE_DISTANCE,
    order: int = 1,
    beyond: Beyond = "edge",
) -> tuple[Array, Array]:
    """Return a square around the face, in the pose that it has, and the landmarks in that square.

    With `rescale` the eyes end up `eye_distance` apart; without, no pixel is resampled.
    """
    left, right, mouth = anchors_inside(landmarks, image.shape)
    step = np.linalg.norm(right - left) / eye_distance if rescale else 1
    corner = np.round((left + right + mouth) / 3 - step * (side - 1) / 2)
    face = warp(image, np.array([[step, 0], [0, step], corner]), (side, side), order, beyond)
    return face, (landmarks - corner) / step


def warp(
    image: Array, to_picture: Array, shape: Shape, order: int = 1, beyond: Beyond = "edge"
) -> Array:
    """Return the frame whose pixel (x, y) is read at [x, y, 1] @ `to_picture`.

    `order` is 1 for bilinear sampling, and 3 for bicubic.
    """
    # Blur a face that shrinks, or its aliasing becomes part of the ground truth.
    blur = max(np.sqrt(abs(np.linalg.det(to_picture[:2]))) - 1, 0) / 2
    # Only the part that is read is blurred, since a photograph may be far larger than the face.
    corners = np.array([[x, y, 1] for x in (0, shape[1]) for y in (0, shape[0])]) @ to_picture
    left, top = np.maximum(corners.min(axis=0) - 4 * blur - order, 0).astype(int)
    right, bottom = (corners.max(axis=0) + 4 * blur + order + 1).astype(int)
    region = image[top:bottom, left:right].astype(np.float64)
    region = skimage.filters.gaussian(region, blur, channel_axis=2 if image.ndim == 3 else None)
    to_region = np.vstack([(to_picture - [[0, 0], [0, 0], [left, top]]).T, [0, 0, 1]])
    face = skimage.transform.warp(region, to_region, output_shape=shape, order=order, mode=beyond)
    return to_bytes(face)
