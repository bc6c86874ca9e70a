"""The 68 landmarks of a face too small for a detector, from three clicks and its own pixels.

A cascade of ridge regressions, each of which corrects the shape from the pixels around it.
Points are complex numbers x + iy here, so that a turn and a scaling are one product.
"""

import numpy as np

from facesr.arrays import Array, Arrays, as_faces, as_rows, unit_length
from facesr.errors import InputError
from facesr.imaging.colour import luma
from facesr.imaging.landmarks import anchors, check_inside, turn
from facesr.imaging.sampling import sample

STAGES = 4
TRIES = 4  # Sets of clicks for each training picture.
RIDGE = 0.03
GEOMETRY = 10  # Brings distances between points to about the spread of the pixels.
AROUND = 0.12 * np.array([0, 1, -1, 1j, -1j])  # Pixels read by each landmark, in eye distances.


def fit_locator(small_pictures: Array, landmarks: Array) -> Arrays:
    """Learn from (n, h, w) pictures and the (n, 68, 2) landmarks in their pixels."""
    pictures = _grey(small_pictures)
    truth = _complex(landmarks, (len(pictures), 68, 2), "landmarks")
    if not len(pictures):
        raise InputError("there are no pictures to learn landmarks from")
    marks = np.array([anchors(shape) for shape in truth])
    centred = (truth - marks.mean(axis=1, keepdims=True)) / _eye_line(marks)
    mean = centred.mean(axis=0)

    pictures, truth, marks = (np.repeat(a, TRIES, axis=0) for a in (pictures, truth, marks))
    # Rounding to a whole pixel moves a click by up to half of one.
    clicks = marks + np.random.default_rng(0).uniform(-0.5, 0.5, (*marks.shape, 2)) @ [1, 1j]
    shapes, stages = _placed(mean, clicks), []
    for _ in range(STAGES):
        features, size = _features(pictures, shapes, clicks, mean)
        penalty = RIDGE * len(features) * np.eye(features.shape[1])
        wanted = ((truth - shapes) / size).view(float)
        stages.append(np.linalg.solve(features.T @ features + penalty, features.T @ wanted))
        shapes = shapes + size * (features @ stages[-1]).view(complex)
    return {"mean": np.c_[mean.real, mean.imag], "stages": np.array(stages)}


def locate(arrays: Arrays, small_pictures: Array, clicks: Array) -> Array:
    """Return (n, 68, 2) landmarks, from (n, 3, 2) clicks on the left eye, right eye and mouth."""
    pictures, mean = _grey(small_pictures), arrays["mean"] @ [1, 1j]
    marks = _complex(clicks, (len(pictures), 3, 2), "clicks")
    clicks = np.asarray(clicks, float)
    check_inside(clicks, pictures.shape[1:])
    _eye_line(marks)
    if any(turn(*face) <= 0 for face in clicks):
        raise InputError("the clicks should be the picture's left eye, its right eye and the mouth")
    shapes = _placed(mean, marks)
    for stage in arrays["stages"]:
        features, size = _features(pictures, shapes, marks, mean)
        shapes = shapes + size * (features @ stage).view(complex)
    return np.stack([shapes.real, shapes.imag], axis=-1)


def _features(pictures: Array, shapes: Array, clicks: Array, mean: Array) -> tuple[Array, Array]:
    """Return what a stage sees, the same for any size, tilt or contrast, and each shape's size."""
    centre, size = _similarity(mean, shapes)
    where = as_rows(shapes[..., None] + size[..., None] * AROUND)
    pixels = np.empty(where.shape)
    for row, picture, points in zip(pixels, pictures, where, strict=True):
        row[:] = sample(picture, np.c_[points.real, points.imag])
    pixels = unit_length(pixels - pixels.mean(axis=1, keepdims=True)) * np.sqrt(where.shape[1])
    geometry = (np.c_[shapes, clicks] - centre) / size - np.r_[mean, anchors(mean)]
    return np.c_[pixels, GEOMETRY * geometry.view(float), np.ones(len(shapes))], size


def _placed(mean: Array, clicks: Array) -> Array:
    centre, size = _similarity(anchors(mean), clicks)
    return centre + size * mean


def _similarity(model: Array, shapes: Array) -> tuple[Array, Array]:
    """Return the (n, 1) a and b for which a + b * model is nearest to each shape."""
    return tuple(np.linalg.pinv(np.c_[np.ones(len(model)), model]).dot(shapes.T)[..., None])


def _eye_line(marks: Array) -> Array:
    line = marks[:, 1:2] - marks[:, :1]
    if not line.all():
        raise InputError("the two eyes are at one point")
    return line


def _grey(pictures: Array) -> Array:
    return luma(as_faces(pictures, "small pictures"))


def _complex(points: Array, shape: tuple[int, ...], what: str) -> Array:
    points = np.asarray(points, float)
    if points.shape != shape:
        raise InputError(f"the {what} must have shape {shape}, not {points.shape}")
    if not np.isfinite(points).all():
        raise InputError(f"the {what} contain NaN or infinite values")
    return points @ [1, 1j]
