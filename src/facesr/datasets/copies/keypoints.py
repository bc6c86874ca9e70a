"""Describing a face by a few blobs, in a way that survives cropping, mirroring and resizing.

Points are complex numbers, x + iy, so that a turn with a change of scale is one product.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import scipy
from PIL import Image

from facesr.arrays import Array
from facesr.imaging.landmarks import anchors

SIDE = 96  # Of a face view, in pixels.
MOST_KEYPOINTS = 40
FINEST_BLUR, LEVELS, LEVELS_PER_OCTAVE = 0.9, 11, 3
PATCH = np.arange(8) - 3.5  # Where a descriptor samples, in radii of its blob.
FREQUENCIES = 6  # Along each axis of a descriptor's cosine transform.
KEYPOINT = np.dtype(
    [
        ("centre", np.complex64),
        ("axis", np.complex64),  # The blob's radius, and the direction in which it brightens.
        ("flipped", bool),  # Whether it was mirrored to be described.
        ("descriptor", np.int8, FREQUENCIES**2 - 1),  # Of length 127.
    ]
)


@dataclass(frozen=True, eq=False)
class FaceView:
    """A face and its surroundings in about `SIDE` by `SIDE` pixels, and the disc that it fills."""

    planes: Array  # (1 or 3, H, W): grey, or red, green and blue.
    centre: complex
    radius: float

    def margin(self, points: Array) -> Array:
        """Return how far inside the view each point lies."""
        (height, width), x, y = self.planes.shape[1:], points.real, points.imag
        return np.min([x, y, width - 1 - x, height - 1 - y], axis=0)


def face_view(image: Array, landmarks: Array | None) -> FaceView:
    """Cut the face out of an (H, W) or (H, W, 3) picture. One without landmarks is all face."""
    size = np.array(image.shape[1::-1], float)
    centre, reach, radius = size / 2, size / 2, 0.42 * math.sqrt(size.prod())
    if landmarks is not None:
        points = anchors(landmarks) + 0.5
        # The eyes draw together as a head turns, but keep their distance from the mouth.
        unit = max(math.dist(*points[:2]), math.dist(points[:2].mean(axis=0), points[2]))
        centre, reach, radius = points.mean(axis=0), np.full(2, 1.3 * unit), 1.1 * unit
    start, stop = (centre - reach).clip(0, size - 1), (centre + reach).clip(1, size)
    scale = SIDE / (2 * math.sqrt(reach.prod()))
    width, height = np.round((stop - start) * scale).clip(8, 4 * SIDE).astype(int).tolist()
    view = Image.fromarray(image).resize((width, height), Image.Resampling.BICUBIC, (*start, *stop))
    planes = np.array(view.split(), np.float32)
    return FaceView(planes, complex(*(centre - start) * scale - 0.5), radius * scale)


def find_keypoints(view: FaceView) -> Array:
    """Return the strongest blobs near the middle of the face, as an array of `KEYPOINT`."""
    grey, blurs = view.planes.mean(axis=0), _blur_at(np.arange(LEVELS))
    stack = np.array([blurred(grey, blur) for blur in blurs])
    level, centre, strength = _blobs(stack, blurs)
    strength *= np.exp(-2 * np.abs((centre - view.centre) / view.radius) ** 2)
    whole = np.flatnonzero(view.margin(centre) > PATCH[-1] * _blur_at(level))
    best = whole[np.argsort(-strength[whole])[:MOST_KEYPOINTS]]
    return _described(stack, level[best], centre[best])


def blurred(planes: Array, deviation: float) -> Array:
    """Return (..., H, W) planes under a Gaussian blur."""
    rows, columns = (_gaussian_matrix(length, deviation) for length in planes.shape[-2:])
    return rows @ planes @ columns.T


@lru_cache(512)
def _gaussian_matrix(length: int, deviation: float) -> Array:
    """At this size a product of matrices is several times quicker than a filter."""
    identity = np.eye(length, dtype=np.float32)
    return scipy.ndimage.gaussian_filter1d(identity, deviation, axis=0, mode="nearest")


def _blur_at(level: Array) -> Array:
    return FINEST_BLUR * 2 ** (level / LEVELS_PER_OCTAVE)


def _blobs(stack: Array, blurs: Array) -> tuple[Array, Array, Array]:
    """Return the level, centre and strength of each peak of the Hessian's determinant."""
    twice = 2 * stack[:, 1:-1, 1:-1]
    across = stack[:, 1:-1, 2:] + stack[:, 1:-1, :-2] - twice
    down = stack[:, 2:, 1:-1] + stack[:, :-2, 1:-1] - twice
    mixed = (stack[:, 2:, 2:] + stack[:, :-2, :-2] - stack[:, 2:, :-2] - stack[:, :-2, 2:]) / 4
    response = (across * down - mixed**2) * blurs[:, None, None].astype(np.float32) ** 4
    highest = response
    for _ in range(3):  # Each pass shortens one axis, and the last restores their order.
        highest = np.maximum(np.maximum(highest[:-2], highest[2:]), highest[1:-1])
        highest = np.moveaxis(highest, 0, 2)
    peaks = np.argwhere((response[1:-1, 1:-1, 1:-1] == highest) & (highest > 0.1)) + 1

    def at(step: Array) -> Array:
        return response[tuple((peaks + step).T)].astype(float)

    # One step of Newton's method places a peak between the samples.
    steps = np.eye(3, dtype=int)
    slope = np.array([(at(a) - at(-a)) / 2 for a in steps]).T
    bend = np.zeros((len(peaks), 3, 3))
    for i, j in np.ndindex(3, 3):
        a, b = steps[i], steps[j]
        bend[:, i, j] = (
            at(a) + at(-a) - 2 * at(0 * a)
            if i == j
            else (at(a + b) + at(-a - b) - at(a - b) - at(b - a)) / 4
        )
    shift = -np.linalg.solve(bend - 1e-6 * steps, slope[..., None])[..., 0]
    level, y, x = (peaks + shift.clip(-1, 1) + [0, 1, 1]).T
    return level, x + 1j * y, at(0 * steps[0])


def _described(stack: Array, level: Array, centre: Array) -> Array:
    """Turn and mirror each blob's patch into a standard pose, and keep its low frequencies."""
    grid = PATCH + 1j * PATCH[:, None]
    window = np.exp(-(np.abs(grid / PATCH[-1]) ** 2))

    def patches(axis: Array) -> Array:
        points = centre[:, None, None] + axis[:, None, None] * grid
        sharper = np.broadcast_to(level[:, None, None] - 2, points.shape)
        places = [sharper, points.imag, points.real]
        return scipy.ndimage.map_coordinates(stack, places, order=1, mode="nearest")

    radius = _blur_at(level)
    brighter = np.sum(patches(radius + 0j) * window**2 * grid, axis=(1, 2))
    axis = radius * np.exp(1j * np.angle(brighter))
    posed = patches(axis)
    posed = (posed - np.average(posed, axis=(1, 2), weights=window)[:, None, None]) * window
    flipped = np.sum(posed * grid.real * grid.imag, axis=(1, 2)) < 0
    posed[flipped] = posed[flipped, ::-1]
    frequency = np.arange(FREQUENCIES)
    cosines = np.cos(np.pi * frequency[:, None] * (PATCH + len(PATCH) / 2) / len(PATCH))
    # Faces share their lowest frequencies, so the higher ones are given more weight.
    weighted = cosines @ posed @ cosines.T * np.hypot(frequency, frequency[:, None]) ** 1.5
    descriptors = weighted.reshape(-1, FREQUENCIES**2)[:, 1:]
    keypoints = np.empty(len(centre), KEYPOINT)
    keypoints["centre"], keypoints["axis"], keypoints["flipped"] = centre, axis, flipped
    lengths = np.linalg.norm(descriptors, axis=1, keepdims=True) + 1e-9
    keypoints["descriptor"] = np.round(127 * descriptors / lengths)
    return keypoints
