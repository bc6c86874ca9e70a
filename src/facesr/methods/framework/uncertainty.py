"""How far each pixel of any method's result may be off, learnt from its errors on unseen faces."""

import numpy as np
import scipy

from facesr.arrays import FLAT, Array, Arrays
from facesr.methods.framework.task import Pairs, Task

COVERAGE = 0.9
MOST_PIXELS = 2_000_000  # Of all the faces that are learnt from.
REGRESSED_PIXELS, ROUNDS, PARTS = 200_000, 8, 4
# Widths go as this power of the expected error. At 1 the hardest pixels are covered as often as the
# rest, and at 0.6 the mean width is least; this has most of both.
TEMPERING = 0.8
SMOOTH = 2  # Pixels.
FLOOR = 0.25  # Grey levels: the error of rounding, which no method is free of.


def calibrate(faces: Array, low: Array, truth: Pairs, task: Task) -> Arrays:
    """Regress the size of the errors on the look of the results, and scale it to COVERAGE."""
    errors, features = np.abs(faces - truth.high), _features(faces, low, task)
    inside = truth.inside
    # The scale comes from faces that the regression has not seen. One person's stand together.
    ratios = []
    for part in np.array_split(np.arange(len(faces)), min(PARTS, len(faces))):
        others = np.delete(np.arange(len(faces)), part) if len(faces) > 1 else part
        weights, places = _regress(features[others], errors[others], inside)
        ratios.append((errors[part] / np.exp(features[part] @ weights))[:, inside] / places[inside])
    weights, places = _regress(features, errors, inside)
    return {"weights": weights, "places": places * np.quantile(np.vstack(ratios), COVERAGE)}


def _regress(features: Array, errors: Array, inside: Array) -> tuple[Array, Array]:
    """Return the weights of a gamma regression with a logarithmic link, and a map of the rest."""
    sizes, inputs = (
        errors[:, inside].ravel() + FLOOR,
        features[:, inside].reshape(-1, features.shape[-1]),
    )
    step = len(sizes) // REGRESSED_PIXELS * 2 + 1
    sizes, inputs = sizes[::step], inputs[::step]
    # Fisher's scoring, in which each round is the same ridge fit.
    solver = np.linalg.inv(inputs.T @ inputs + 1e-4 * len(inputs) * np.eye(inputs.shape[1]))
    weights = solver @ (np.log(sizes) @ inputs)
    for _ in range(ROUNDS):
        weights += solver @ ((sizes / np.exp(inputs @ weights) - 1).clip(max=10) @ inputs)
    # What is left depends on the place: eyes are harder than cheeks that look as busy.
    left = np.mean((errors + FLOOR) / np.exp(features @ weights), axis=0) * inside
    places = inside * _blur(left, SMOOTH) / np.maximum(_blur(1.0 * inside, SMOOTH), FLAT)
    return TEMPERING * weights, places**TEMPERING


def half_widths(calibration: Arrays, faces: Array, low: Array, task: Task) -> Array:
    widths = np.exp(_features(faces, low, task) @ calibration["weights"]) * calibration["places"]
    return widths.clip(max=255)


def _features(faces: Array, low: Array, task: Task) -> Array:
    """Return (n, H, W, features): how busy the result and the input are, near and far."""
    scale = task.degradation.scale
    roughness = (low - _blur(low, 0.7)) ** 2
    powers = [
        (faces - task.interpolate(low)) ** 2,
        (faces - _blur(faces, scale / 4)) ** 2,
        task.interpolate(roughness).clip(0),
    ]
    near = [_blur(p, reach * scale) for p in powers for reach in (0.25, 1)]
    whole = [powers[2].mean(axis=(1, 2), keepdims=True)]  # Tells of noise.
    brightness = faces / 127.5 - 1
    terms = [np.log(power + FLOOR) / 2 for power in near + whole]
    terms += [brightness**power for power in (0, 1, 2, 8)]
    return np.stack(np.broadcast_arrays(*terms), axis=-1)


def _blur(images: Array, deviation: float) -> Array:
    return scipy.ndimage.gaussian_filter(images, deviation, axes=(-2, -1))
