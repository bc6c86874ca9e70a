"""One position's regression: linear in the small pixels around it, plus a kernel on its looks."""

from typing import NamedTuple

import numpy as np

from facesr.arrays import Array, Arrays, as_rows, lengths

COMPONENTS, COMPONENT_SAMPLES = 32, 2000
# Each component of a patch's looks is divided by its variance to this power, to even them out.
WHITENING = 0.22
# Faint looks keep their faintness: this is added to each one's squared length, of 1 on average.
FAINT = 0.05
SHARPNESS = 1.4  # The kernel is exp(-SHARPNESS d^2) between looks of unit length.
KERNEL_SIZE = 30  # In grey levels, like the other inputs.
LINEAR_RIDGE, JITTER = 1e-3, 1e-2


class Patches(NamedTuple):
    around: Array  # (n, pixels) of the small faces.
    looks: Array  # (n, rows, columns) of the current estimates.
    moves: Array


def fit_regression(
    patches: Patches, lacks: Array, centres: int, ridge: float, random: np.random.Generator
) -> tuple[Arrays, Array]:
    """Return the regression of `lacks`, with this many `centres`, and what it makes of them."""
    learnt, kernel_penalty = Arrays(), np.empty((0, 0))
    if centres:
        learnt["axes"] = _axes(patches.looks[:COMPONENT_SAMPLES])
        chosen = random.choice(len(lacks), centres, replace=False)
        learnt["centres"], _ = _directions(as_rows(patches.looks[chosen]) @ learnt["axes"])
        kernel_penalty = ridge * _kernel(learnt["centres"], learnt["centres"])
    inputs, count = _inputs(learnt, patches), len(lacks)
    # PSNR is a mean of logarithms, in which a busy face's errors count for less.
    weights = (patches.around.var(axis=1, keepdims=True) + 64) ** -0.15
    weights /= weights.mean()
    inputs *= weights
    system = (inputs.T @ inputs).astype(np.float64) / count
    linear = len(system) - centres
    system += np.diag([LINEAR_RIDGE + JITTER * bool(centres)] * len(system))
    system[linear:, linear:] += kernel_penalty
    pull = inputs.T @ (lacks * weights) / count
    learnt["weights"] = np.linalg.solve(system, pull).astype(np.float32)
    return learnt, inputs @ learnt["weights"] / weights


def predict(learnt: Arrays, patches: Patches) -> Array:
    return _inputs(learnt, patches) @ learnt["weights"]


def _inputs(learnt: Arrays, patches: Patches) -> Array:
    brightness = patches.around.mean(axis=1, keepdims=True)
    # Told how a sample was moved, the regression does not blur what it knows of positions.
    down, across, mirrored = patches.moves.T
    moves = np.array([down, across, down**2 / 3, across**2 / 3, down * across / 3, mirrored]).T
    parts = [patches.around - brightness, brightness / 4 - 32, 0 * brightness + 30, 5 * moves]
    if "centres" in learnt:
        components = as_rows(patches.looks) @ learnt["axes"]
        directions, contrast = _directions(components)
        kernel = _kernel(directions, learnt["centres"])
        kernel *= KERNEL_SIZE * contrast
        parts += [KERNEL_SIZE * components, kernel]
    return np.hstack(parts)


def _axes(looks: Array) -> Array:
    """Return the map to the main components of patches, less their means and most of their rims."""
    taper = np.outer(*(np.hanning(n + 2)[1:-1] for n in looks.shape[1:])).ravel() ** 0.5
    centring = (np.eye(len(taper)) - 1 / len(taper)) * taper
    rows = as_rows(looks) @ centring.astype(looks.dtype)
    variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(rows.T, bias=True, dtype=rows.dtype)))
    variances, axes = variances[-COMPONENTS:].clip(1e-2), axes[:, -COMPONENTS:]
    axes = axes / variances**WHITENING
    return (centring @ axes / max(np.sqrt(np.mean(lengths(rows @ axes) ** 2)), 1)).astype(
        np.float32
    )


def _directions(components: Array) -> tuple[Array, Array]:
    """The kernel sees a patch's pattern, and its answer is scaled by the patch's contrast."""
    contrast = np.sqrt(lengths(components) ** 2 + FAINT)
    return components / contrast, contrast


def _kernel(rows: Array, centres: Array) -> Array:
    values = rows @ (2 * SHARPNESS * centres.T)
    values -= SHARPNESS * lengths(rows) ** 2
    values -= SHARPNESS * lengths(centres).T ** 2
    return np.exp(values, out=values)
