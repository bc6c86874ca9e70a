"""Guessing a small face's hidden pixels from the rest, under a Gaussian model of small faces."""

import numpy as np

from facesr.arrays import Array, Arrays, as_rows
from facesr.imaging.occlusion import inpaint
from facesr.solvers.pca import principal_axes
from facesr.solvers.recovery import Recovery

COMPONENTS, FACES = 200, 1500


def fit_completion(low: Array) -> Arrays:
    rows = as_rows(low).astype(np.float64)
    mean = rows.mean(axis=0)
    strengths, axes = principal_axes(rows - mean)
    spreads = strengths / np.sqrt(len(rows))
    kept = min(COMPONENTS, len(spreads) * 3 // 4)
    # New faces leave more unexplained than these do.
    rest = 2 * np.sum(spreads[kept:] ** 2) / len(mean) + 1
    atoms = axes[:kept] * spreads[:kept, None]
    return {
        "small_mean": mean,
        "small_atoms": atoms.astype(np.float32),
        "small_rest": np.array(rest),
    }


def complete(arrays: Arrays, low: Array, hidden: Array) -> Array:
    """What the model cannot explain of the seen pixels is continued smoothly, leaving no seam."""
    mean, atoms, seen = arrays["small_mean"], arrays["small_atoms"], ~hidden.ravel()
    signals = (as_rows(low) - mean)[:, seen]
    codes = Recovery.over(atoms[:, seen]).ridge(signals, float(arrays["small_rest"]))
    guess = (mean + codes @ atoms).reshape(low.shape)
    return guess + inpaint(low - guess, hidden)
