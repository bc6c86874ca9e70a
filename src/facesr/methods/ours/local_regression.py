"""One position's regression: linear in the small pixels around it, plus a kernel on its features.

The last axis of every array runs over the samples, so that a patch of them all is quick to cut.
"""

from typing import NamedTuple

import numpy as np

from facesr.arrays import Array, Arrays, Shape

COMPONENTS, COMPONENT_SAMPLES = 32, 2000
# Each component of a patch's features is divided by its variance to this power, to even them out.
WHITENING = 0.22
# Faint features keep their faintness: this is added to each one's squared length, of 1 on average.
FAINT = 0.05
SHARPNESS = 1.4  # The kernel is exp(-SHARPNESS d^2) between features of unit length.
KERNEL_SIZE = 30  # In grey levels, like the other inputs.
LINEAR_RIDGE, JITTER = 1e-3, 1e-2


class Patches(NamedTuple):
    """The inputs of one position's regression, for n samples."""

    around: Array  # (pixels, n) of the small faces.
    features: Array  # (rows, columns, n) of the current estimates.
    moves: Array  # (3, n), as in a `Samples`.


def fit_regression(
    patches: Patches, residuals: Array, centres: int, ridge: float, random: np.random.Generator
) -> tuple[Arrays, Array]:
    """Return the regression of `residuals`, with this many `centres`, and what it makes of them."""
    learnt, kernel_penalty, count = Arrays(), np.empty((0, 0)), residuals.shape[1]
    if centres:
        learnt["axes"] = _axes(patches.features[..., :COMPONENT_SAMPLES])
        chosen = patches.features[..., random.choice(count, centres, replace=False)]
        learnt["centres"], _ = _directions(learnt["axes"] @ as_columns(chosen))
        kernel_penalty = ridge * _kernel(learnt["centres"], learnt["centres"], np.ones(centres))
    # PSNR is a mean of logarithms, in which a busy face's errors count for less.
    weights = (patches.around.var(axis=0) + 64) ** -0.15
    weights /= weights.mean()
    inputs = _inputs(learnt, patches, weights)
    system = (inputs @ inputs.T).astype(np.float64) / count
    linear = len(system) - centres
    system += np.diag([LINEAR_RIDGE + JITTER * bool(centres)] * len(system))
    system[linear:, linear:] += kernel_penalty
    cross = inputs @ (residuals * weights).T / count
    learnt["weights"] = np.linalg.solve(system, cross).T.astype(np.float32, order="C")
    return learnt, learnt["weights"] @ inputs / weights


def predict(learnt: Arrays, patches: Patches) -> Array:
    return learnt["weights"] @ _inputs(learnt, patches, np.ones_like(patches.around[0]))


def as_columns(patches: Array) -> Array:
    return patches.reshape(-1, patches.shape[-1])


def hann(shape: Shape) -> Array:
    """Return a window that is highest in the middle, and nowhere zero."""
    return np.outer(*(np.hanning(n + 2)[1:-1] for n in shape))


def _inputs(learnt: Arrays, patches: Patches, weights: Array) -> Array:
    brightness = patches.around.mean(axis=0)
    # Told how a sample was moved, the regression does not blur what it knows of positions.
    down, across, mirrored = patches.moves
    moves = np.array([down, across, down**2 / 3, across**2 / 3, down * across / 3, mirrored])
    linear = [patches.around - brightness, brightness / 4 - 32, 0 * brightness + 30, 5 * moves]
    parts = [part * weights for part in linear]
    if "centres" in learnt:
        components = learnt["axes"] @ as_columns(patches.features)
        directions, contrast = _directions(components)
        sizes = KERNEL_SIZE * weights
        parts += [sizes * components, _kernel(learnt["centres"], directions, sizes * contrast)]
    return np.vstack(parts)


def _axes(features: Array) -> Array:
    """Return the map to the main components of patches, less their means and most of their rims."""
    taper = hann(features.shape[:2]).reshape(-1, 1) ** 0.5
    patches = as_columns(features)
    patches = taper.astype(np.float32) * (patches - patches.mean(axis=0))
    variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(patches, bias=True, dtype=np.float32)))
    axes = (axes[:, -COMPONENTS:] / variances[-COMPONENTS:].clip(1e-2) ** WHITENING).T
    size = np.sqrt(np.mean(_squares(axes @ patches)))
    axes = axes * taper.T / max(size, 1)
    return (axes - axes.mean(axis=1, keepdims=True)).astype(np.float32)


def _directions(components: Array) -> tuple[Array, Array]:
    """The kernel sees a patch's pattern, and its answer is scaled by the patch's contrast."""
    contrast = np.sqrt(_squares(components) + FAINT)
    return components / contrast, contrast


def _kernel(centres: Array, directions: Array, sizes: Array) -> Array:
    """Return it times each sample's size. The whole exponent is one product, for speed."""
    left = [2 * SHARPNESS * centres, -SHARPNESS * _squares(centres), np.ones_like(centres[0])]
    right = [directions, np.ones_like(sizes), np.log(sizes) - SHARPNESS * _squares(directions)]
    exponent = np.vstack(left).T @ np.vstack(right)
    return np.exp(exponent, out=exponent)


def _squares(columns: Array) -> Array:
    return np.einsum("ij,ij->j", columns, columns)
