"""How close each upscaled face is to its original."""

import numpy as np

from facesr.arrays import FLAT, Array, Arrays
from facesr.evaluation.texture import lbp_histograms
from facesr.imaging.colour import grey_levels

PEAK = 255


def quality_scores(faces: Array, originals: Array, region: Array | None = None) -> Arrays:
    """Return every measure for each face, on the 8-bit grey versions, with no border removed.

    With a `region`, nothing outside it counts. Texture is then left out, as its cells are square.
    """
    faces, originals = grey_levels(faces), grey_levels(originals)
    errors = np.mean((faces - originals) ** 2, axis=(1, 2), where=region is None or region)
    # A perfect face counts as one pixel off by one level, so that means stay finite.
    psnr = 10 * np.log10(PEAK**2 / np.maximum(errors, 1 / faces[0].size))
    scores = {"mse": errors, "psnr": psnr, "ssim": ssim(faces, originals, region)}
    if region is None:
        scores["texture_consistency"] = texture_consistency(faces, originals)
    return scores


def pooled_psnr(errors: Array) -> Array:
    """Return a value for each face, whose mean is the PSNR of the mean of these squared errors.

    Each is that PSNR plus the face's first-order effect on it, so a bootstrap gives its interval.
    """
    mean = max(errors.mean(), FLAT)
    return 10 * (np.log10(PEAK**2 / mean) - (errors - errors.mean()) / mean / np.log(10))


def ssim(faces: Array, originals: Array, region: Array | None = None) -> Array:
    """Return Wang's SSIM: 11x11 Gaussian windows of deviation 1.5, those that fit inside."""
    rows, columns = map(_window_matrix, faces.shape[1:])
    inside = region is None or rows @ ~region @ columns.T == 0
    c1, c2 = (0.01 * PEAK) ** 2, (0.03 * PEAK) ** 2
    scores = np.empty(len(faces))
    for first in range(0, len(faces), 8):  # Few enough to stay in the processor's cache.
        x, y = faces[first : first + 8], originals[first : first + 8]
        mean_x, mean_y, powers, product = rows @ np.array([x, y, x * x + y * y, x * y]) @ columns.T
        agreement, energy = 2 * mean_x * mean_y, mean_x**2 + mean_y**2
        structure = (2 * product - agreement + c2) / (powers - energy + c2)
        similarity = (agreement + c1) / (energy + c1) * structure
        scores[first : first + 8] = np.mean(similarity, (1, 2), where=inside)
    return scores


def texture_consistency(faces: Array, originals: Array) -> Array:
    """Return the intersection of the LBP histograms, from 0 to 1 (LM-CSS, section III)."""
    ours, theirs = lbp_histograms(faces), lbp_histograms(originals)
    return np.minimum(ours, theirs).sum(axis=1, dtype=float) / theirs.sum(axis=1)


def _window_matrix(length: int) -> Array:
    offsets = np.arange(length) - np.arange(5, length - 5)[:, None]
    weights = np.exp(-(offsets**2) / (2 * 1.5**2)) * (np.abs(offsets) <= 5)
    return weights / weights.sum(axis=1, keepdims=True)
