"""How close each upscaled face is to its original."""

import numpy as np

from facesr.arrays import FLAT, Array, Arrays, in_chunks
from facesr.evaluation.ssim import PEAK, ssim
from facesr.evaluation.texture import lbp_histograms
from facesr.imaging.colour import grey_levels


def quality_scores(faces: Array, originals: Array, region: Array | None = None) -> Arrays:
    """Return every measure for each face, on the 8-bit grey versions, with no border removed.

    With a `region`, nothing outside it counts. Texture is then left out, as its cells are square.
    """
    pairs = zip(in_chunks(faces), in_chunks(originals), strict=True)
    parts = [_scores(grey_levels(ours), grey_levels(true), region) for ours, true in pairs]
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _scores(faces: Array, originals: Array, region: Array | None) -> Arrays:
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


def texture_consistency(faces: Array, originals: Array) -> Array:
    """Return the intersection of the LBP histograms, from 0 to 1 (LM-CSS, section III)."""
    ours, theirs = lbp_histograms(faces), lbp_histograms(originals)
    return np.minimum(ours, theirs).sum(axis=1, dtype=float) / theirs.sum(axis=1)
