"""Our LBP and SSIM beside scikit-image and scikit-learn, with a check that they agree."""

import numpy as np
from skimage.feature import local_binary_pattern
from skimage.metrics import structural_similarity
from sklearn.metrics.pairwise import additive_chi2_kernel

from benchmarks.cases import Bench, Row
from benchmarks.clock import best, ratio, timed
from benchmarks.fitting import SHRINK
from benchmarks.inputs import faces
from benchmarks.tables import target
from facesr.arrays import Array, to_levels
from facesr.evaluation import quality
from facesr.evaluation.lbp import LBP, chi_square
from facesr.evaluation.texture import lbp_histograms

SAME = 1e-5  # Ours is in single precision, and tables give four decimals.
WANG = {"gaussian_weights": True, "use_sample_covariance": False, "data_range": 255}


def lbp(bench: Bench) -> Row:
    """scikit-image lets rounding settle a tie between a pixel and its neighbour, and we do not."""
    size = bench.size
    sets = faces(bench, "probe", size.usual_probes), faces(bench, "gallery", size.gallery)
    _our_distances(sets[0][:2], sets[1][:2])
    (ours, fast), (theirs, slow) = timed(_our_distances, *sets), timed(_their_distances, *sets)
    random = np.random.default_rng(0)
    untied = [
        each[:100] * np.int64(256) + random.integers(256, size=each[:100].shape) for each in sets
    ]
    distances = chi_square(*map(lbp_histograms, untied)), _their_distances(*untied)
    same = float(np.mean(np.equal(*np.argsort(distances))))
    yield target(
        "LBP and chi-square: 5x scikit-image and scikit-learn",
        ratio(slow, fast),
        slow / fast >= 5 and same > 0.99,
        f"the same first match for {np.mean(ours.argmin(1) == theirs.argmin(1)):.1%}; on faces "
        f"dithered against ties, {same:.1%} of all ranks",
    )


def _our_distances(probes: Array, gallery: Array) -> Array:
    return LBP().distances(LBP().describe({}, probes, True), LBP().describe({}, gallery, False))


def _their_distances(probes: Array, gallery: Array) -> Array:
    cells = np.arange(63) // 9
    offsets = (cells[:, None] * 7 + cells) * 59

    def histogram(face: Array) -> Array:
        codes = local_binary_pattern(face, 8, 2, "nri_uniform")[2:-2, 2:-2]
        return np.bincount((codes.astype(int) + offsets).ravel(), minlength=49 * 59)

    rows = (np.array(list(map(histogram, each)), float) for each in (probes, gallery))
    return -additive_chi2_kernel(*rows)


def ssim(bench: Bench) -> Row:
    originals = faces(bench, "probe", bench.size.usual_probes).astype(float)
    pair = to_levels(SHRINK.enlarge(SHRINK(originals), originals.shape[1:])), originals

    def their_scores() -> list[float]:
        return [structural_similarity(*each, **WANG) for each in zip(*pair, strict=True)]

    gap = np.abs(quality.ssim(*pair) - their_scores()).max()
    theirs, ours = best(their_scores), best(quality.ssim, *pair)
    yield target(
        "SSIM of a batch: 5x scikit-image",
        ratio(theirs, ours),
        theirs / ours >= 5 and gap < SAME,
        f"values within {gap:.0e}",
    )
