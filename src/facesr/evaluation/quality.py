"""How close each upscaled face is to its original."""

from collections.abc import Mapping

import numpy as np

from facesr.arrays import FLAT, Array, Arrays, in_chunks, region_or_all, to_levels
from facesr.errors import InputError
from facesr.evaluation import METRICS, STANDARD_METRICS
from facesr.evaluation.metric import Metric
from facesr.evaluation.ssim import PEAK, ssim
from facesr.evaluation.texture import lbp_histograms
from facesr.imaging.colour import grey_levels


class MSE(Metric):
    """The mean squared error, in grey levels."""

    title = "MSE"
    decimals = 1
    higher_is_better = False
    minor = True

    def score(self, faces: Array, originals: Array, region: Array) -> Array:
        return np.mean((faces - originals) ** 2, axis=(1, 2), where=region.all() or region)


class PSNR(Metric):
    """The peak signal-to-noise ratio of each face, with a peak of 255."""

    title = "PSNR"
    decimals = 2
    unit = "dB"
    tolerance = 0.02

    def score(self, faces: Array, originals: Array, region: Array) -> Array:
        # A perfect face counts as one pixel off by one level, so that means stay finite.
        errors = np.maximum(MSE().score(faces, originals, region), 1 / region.size)
        return 10 * np.log10(PEAK**2 / errors)


class SSIM(Metric):
    """Wang's structural similarity, over the 11x11 Gaussian windows that fit inside the face."""

    title = "SSIM"
    decimals = 4

    def score(self, faces: Array, originals: Array, region: Array) -> Array:
        return ssim(faces, originals, None if region.all() else region)


class TextureConsistency(Metric):
    """The intersection of the LBP histograms, from 0 to 1 (LM-CSS, section III)."""

    title = "Texture"
    needs_whole_frame = True  # The histograms' cells are squares.

    def score(self, faces: Array, originals: Array, region: Array) -> Array:
        ours, theirs = lbp_histograms(faces), lbp_histograms(originals)
        return np.minimum(ours, theirs).sum(axis=1, dtype=float) / theirs.sum(axis=1)


def quality_scores(
    faces: Array,
    originals: Array,
    region: Array | None = None,
    metrics: Mapping[str, Metric] | None = None,
) -> Arrays:
    """Return each metric's score for each of (n, H, W) or (n, H, W, 3) faces, at 8 bits.

    No border is removed, but with a `region` nothing outside it counts. The default `metrics` are
    the standard ones.
    """
    metrics = metrics or {name: METRICS.create(name) for name in STANDARD_METRICS}
    metrics = {name: m for name, m in metrics.items() if region is None or not m.needs_whole_frame}
    inside, parts = (
        region_or_all(region, faces.shape[1:3]),
        {name: list[Array]() for name in metrics},
    )
    for pair in zip(in_chunks(faces), in_chunks(originals), strict=True):
        views = {
            colour: [*map(_rgb_levels if colour else grey_levels, pair)]
            for colour in {metric.colour for metric in metrics.values()}
        }
        for name, metric in metrics.items():
            upscaled, true = views[metric.colour]
            parts[name].append(_checked(name, metric.score(upscaled, true, inside), len(true)))
    return {name: np.concatenate(scores) for name, scores in parts.items()}


def _rgb_levels(faces: Array) -> Array:
    return to_levels(faces if faces.ndim == 4 else np.repeat(faces[..., None], 3, axis=3))


def _checked(name: str, scores: Array, faces: int) -> Array:
    if np.shape(scores) != (faces,):
        raise InputError(
            f"metric {name} returned shape {np.shape(scores)}, not one number a face, ({faces},)"
        )
    if not np.isfinite(scores).all():
        raise InputError(f"metric {name} returned NaN or infinite values")
    return np.asarray(scores, float)


POOLED_PSNR = PSNR.info()._replace(title="PSNR of the mean MSE", minor=True)


def pooled_psnr(errors: Array) -> Array:
    """Return a value for each face, whose mean is the PSNR of the mean of these squared errors.

    Each is that PSNR plus the face's first-order effect on it, so a bootstrap gives its interval.
    """
    mean = max(errors.mean(), FLAT)
    return 10 * (np.log10(PEAK**2 / mean) - (errors - errors.mean()) / mean / np.log(10))
