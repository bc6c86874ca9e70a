"""Telling when another program's results cannot be of these probes, without judging their quality.

A generative model may stray far from its input, so no distance from it is too large. But if
undoing a common mistake brings most results far closer to their inputs, that mistake was made.
"""

from collections.abc import Callable

import numpy as np

from facesr.arrays import Array, as_rows, thinning
from facesr.imaging.colour import luma
from facesr.imaging.degradation import Degradation
from facesr.solvers.neighbours import squared_distances

MOST_FACES = 256
FAR_CLOSER = 0.25  # As a share of the squared error.
ROUNDING = 1.0  # The squared error that says nothing, in grey levels.

# Each mistake, and how to undo it in (n, H, W) luma.
MISTAKES: dict[str, Callable[[Array], Array]] = {
    "are mirrored": lambda faces: faces[:, :, ::-1],
    "are upside down": lambda faces: faces[:, ::-1],
    "are turned by 180 degrees": lambda faces: faces[:, ::-1, ::-1],
    "have rows and columns swapped": lambda faces: faces.swapaxes(1, 2),
    "are negatives": lambda faces: 255 - faces,
    "seem to have been mapped from -1 to 1, though they ran from 0 to 1": lambda f: 2 * f - 255,
}


def find_mix_up(results: Array, low: Array, degradation: Degradation) -> str | None:
    """Return what is wrong with (n, H, W[, 3]) `results` for the small faces `low`, if anything."""
    kept = thinning(len(results), MOST_FACES)
    results, low = results[kept], low[kept]
    grey, seen = luma(results), luma(low)
    if results.max() <= 2 and seen.max() > 16:
        return "run from 0 to 1, or are black; scale them to 0-255"

    def misfit(faces: Array, inputs: Array = seen) -> Array:
        return np.mean((degradation.shrink(faces) - inputs) ** 2, axis=(1, 2)) + ROUNDING

    def mostly_closer(undone: Array, as_given: Array) -> bool:
        return bool(np.mean(undone < FAR_CLOSER * as_given) > 0.5)

    as_given = misfit(grey)
    for mistake, undo in MISTAKES.items():
        if undo(grey).shape == grey.shape and mostly_closer(misfit(undo(grey)), as_given):
            return mistake
    if results.ndim == low.ndim == 4:
        theirs, true = (f[..., 0].astype(float) - f[..., 2] for f in (results, low))
        coloured = np.mean(true**2, axis=(1, 2)) > 8 * ROUNDING
        if coloured.any() and mostly_closer(
            *(misfit(f, true)[coloured] for f in (-theirs, theirs))
        ):
            return "have red and blue swapped; OpenCV's order is BGR"
    to_any_input = squared_distances(as_rows(degradation.shrink(grey)), as_rows(seen)).min(axis=1)
    if mostly_closer(to_any_input / seen[0].size + ROUNDING, as_given):
        return "have the names of other probes than their own"
    return None
