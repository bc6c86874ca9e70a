"""How far each pixel of any method's result may be off, learnt from its errors on unseen faces."""

import numpy as np
from scipy.ndimage import gaussian_filter

from facesr.arrays import Array, Arrays
from facesr.methods.task import Pairs, Task

COVERAGE = 0.9
MOST_PIXELS = 2_000_000  # Of all the faces that are learnt from.
ROUNDS = 8
FLOOR = 0.25  # Grey levels: the error of rounding, which no method is free of.


def calibrate(faces: Array, truth: Pairs, task: Task) -> Arrays:
    """Regress the size of the errors on the look of the results, and scale it to COVERAGE."""
    errors, features = np.abs(faces - truth.high), _features(faces, truth.low, task)
    inside = np.ones(task.shape, bool) if truth.region is None else truth.region
    inputs, sizes = features[:, inside].reshape(-1, features.shape[-1]), errors[:, inside].ravel()
    # Fisher's scoring for a gamma regression with a logarithmic link: each round is one ridge fit.
    solver = np.linalg.inv(inputs.T @ inputs + 1e-4 * len(inputs) * np.eye(inputs.shape[1]))
    weights = solver @ (np.log(sizes + FLOOR) @ inputs)
    for _ in range(ROUNDS):
        surplus = (sizes + FLOOR) / np.exp(inputs @ weights) - 1
        weights += solver @ (surplus.clip(max=10) @ inputs)
    expected = np.exp(features @ weights)
    # What is left depends on the place: eyes are harder than cheeks that look as busy.
    left = np.mean((errors + FLOOR) / expected, axis=0) * inside
    places = gaussian_filter(left, 1.5) / np.maximum(gaussian_filter(1.0 * inside, 1.5), 1e-9)
    factor = np.quantile(errors[:, inside] / (expected * places)[:, inside], COVERAGE)
    return {"weights": weights, "places": factor * places * inside}


def half_widths(calibration: Arrays, faces: Array, low: Array, task: Task) -> Array:
    widths = np.empty(faces.shape)
    for i, width in enumerate(widths):  # One at a time, as the features are many times the face.
        features = _features(faces[i : i + 1], low[i : i + 1], task)[0]
        width[:] = np.exp(features @ calibration["weights"]) * calibration["places"]
    return widths.clip(max=255)


def _features(faces: Array, low: Array, task: Task) -> Array:
    """Return (n, H, W, features): how busy the result and the input are, near and far."""
    scale = task.degradation.scale
    roughness = (low - gaussian_filter(low, 0.7, axes=(1, 2))) ** 2
    powers = [
        (faces - task.interpolate(low)) ** 2,
        (faces - gaussian_filter(faces, scale / 4, axes=(1, 2))) ** 2,
        task.interpolate(roughness).clip(0),
    ]
    near = [gaussian_filter(p, reach * scale, axes=(1, 2)) for p in powers for reach in (0.25, 1)]
    whole = [power.mean(axis=(1, 2), keepdims=True) for power in powers]
    brightness = faces / 127.5 - 1
    terms = [np.log(power + FLOOR) / 2 for power in near + whole]
    terms += [brightness**power for power in (0, 1, 2, 8)]
    return np.stack(np.broadcast_arrays(*terms), axis=-1)
