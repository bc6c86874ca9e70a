"""Deciding whether two views show one photograph, by laying one over the other."""

import numpy as np
import scipy

from facesr.arrays import FLAT, Array
from facesr.datasets.copies.candidates import Candidate
from facesr.datasets.copies.keypoints import FaceView, blurred

BLUR = 1.5  # In pixels of the coarser view. It evens out noise and the damage of JPEG.
LEAST_OVERLAP = 0.6  # Of the smaller face's disc: neighbours in one photograph share less.
LARGEST_SCALE = 8
STEPS = 5
# Copies leave up to 0.15, or 0.45 after harsh compression or aliasing. Different photographs leave
# over 0.65, unless they were taken moments apart of someone who sat still.
TOLERANCE = 0.5


def is_copy(first: FaceView, second: FaceView, candidate: Candidate) -> bool:
    return mismatch(first, second, candidate) < TOLERANCE


def mismatch(first: FaceView, second: FaceView, candidate: Candidate) -> float:
    """Return what is left of one face when the other is taken from it, over its mean gradient."""
    points, targets = candidate.first_points, candidate.second_points
    scale = float((np.std(targets) + FLAT) / (np.std(points) + FLAT))
    if scale < 1:  # The comparison is made in the view in which the face is smaller.
        first, second, points, targets, scale = second, first, targets, points, 1 / scale
    pixels = _face_pixels(first)
    places = _similarity(points, targets, pixels, candidate.mirrored)
    shared = _on_face(second, places)
    smaller = min(len(pixels), len(_face_pixels(second)) / scale**2)
    if scale > LARGEST_SCALE or shared.sum() < max(LEAST_OVERLAP * smaller, 50):
        return np.inf
    pixels, places = pixels[shared], places[shared]
    layers = _layers(first, BLUR)[:, pixels.imag.astype(int), pixels.real.astype(int)]
    offsets = (pixels - first.centre) / first.radius
    return _residual(layers, _layers(second, round(BLUR * scale, 1)), places, offsets)


def _residual(layers: Array, other: Array, places: Array, offsets: Array) -> float:
    """Fit `other`, read at `places`, to the pixels in `layers` by the Gauss-Newton method.

    It may be moved by an affine map, and take another tone curve, sharpness and mix of colours.
    """
    grey, across, down, _, clipped, *chroma = layers
    affine = np.array([np.ones(len(offsets)), offsets.real, offsets.imag])
    for _ in range(STEPS):
        levels, x_slope, y_slope, softening, *rest = (_sampled(each, places) for each in other)
        motion = [*x_slope * affine, *y_slope * affine]
        terms = np.array([*motion, *_tone_curve(levels), softening, *chroma, *rest[1:]])
        # No tone curve restores what was clipped, so up to half of the face is left out for that.
        lost = np.maximum(clipped, rest[0])
        kept = lost <= max(0.02, np.median(lost))
        weights, *_ = np.linalg.lstsq(terms.T[kept], grey[kept])
        gain = (np.std(grey) + FLAT) / (np.std(levels) + FLAT)
        places = places + (weights[:3] + 1j * weights[3:6]) @ affine / gain
    gradient = np.hypot(across, down)[kept].mean()
    return float((np.std((grey - weights @ terms)[kept]) + FLAT) / (gradient + FLAT))


def _similarity(points: Array, targets: Array, pixels: Array, mirrored: bool) -> Array:
    """Return where `pixels` go under the turn, scaling and shift from `points` to `targets`."""
    if mirrored:
        points, pixels = points.conj(), pixels.conj()
    (turn, shift), *_ = np.linalg.lstsq(np.c_[points, np.ones(len(points))], targets)
    return turn * pixels + shift


def _face_pixels(view: FaceView) -> Array:
    """Return every other pixel of the face, which after the blur tell as much as all."""
    y, x = np.nonzero(np.indices(view.planes.shape[1:]).sum(axis=0) % 2)
    pixels: Array = x + 1j * y
    return pixels[_on_face(view, pixels)]


def _on_face(view: FaceView, points: Array) -> Array:
    return (view.margin(points) > 2 * BLUR) & (np.abs(points - view.centre) < view.radius)


def _layers(view: FaceView, blur: float) -> Array:
    """Return the blurred grey, its two slopes, what more blur adds, clipping, and any chroma."""
    planes = blurred(view.planes, blur)
    grey = planes.mean(axis=0)
    down, across = np.gradient(grey)
    clipped = blurred(np.mean((view.planes > 250) | (view.planes < 3), axis=0), blur)
    return np.array([grey, across, down, blurred(grey, blur) - grey, clipped, *planes[1:] - grey])


def _sampled(layer: Array, points: Array) -> Array:
    return scipy.ndimage.map_coordinates(layer, [points.imag, points.real], order=1, mode="nearest")


def _tone_curve(levels: Array) -> Array:
    """Return the terms of a quartic in the grey levels."""
    return np.vander((levels - levels.mean()) / (levels.std() + FLAT), 5).T
