import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats
from skimage.feature import local_binary_pattern
from skimage.metrics import peak_signal_noise_ratio, structural_similarity
from sklearn import metrics
from sklearn.metrics import roc_auc_score
from sklearn.metrics.pairwise import additive_chi2_kernel

from facesr import InputError
from facesr.evaluation.bootstrap import mean_with_interval
from facesr.evaluation.identification import identification_scores, roc_curve
from facesr.evaluation.lbp import LBP
from facesr.evaluation.pixels import PixelCosine
from facesr.evaluation.quality import pooled_psnr, quality_scores
from facesr.evaluation.texture import lbp_codes, lbp_histograms


def test_psnr_and_ssim_are_scikit_images(train):
    faces, originals = train[:20, :, 9:], train[1:21, :, 9:]
    scores = quality_scores(faces, originals)
    wang = {"gaussian_weights": True, "sigma": 1.5, "use_sample_covariance": False}
    for i, pair in enumerate(zip(originals, faces, strict=True)):
        assert scores["psnr"][i] == pytest.approx(peak_signal_noise_ratio(*pair))
        assert scores["ssim"][i] == pytest.approx(structural_similarity(*pair, **wang))


def test_a_perfect_face_has_full_and_finite_scores(train):
    scores = quality_scores(train[:2], train[:2])
    assert_allclose([scores["ssim"], scores["texture_consistency"]], 1)
    assert_allclose(scores["psnr"], 10 * np.log10(255**2 * 67**2))


@pytest.mark.parametrize("radius", [1, 2, 3])
def test_lbp_codes_are_scikit_images(radius):
    picture = np.random.default_rng(0).integers(0, 2**16, (30, 40))  # So many levels rarely tie.
    expected = local_binary_pattern(picture, 8, radius)[radius:-radius, radius:-radius]
    assert np.array_equal(lbp_codes(picture[None].astype(float), radius)[0], expected)


def test_lbp_histograms_count_the_uniform_patterns_of_each_cell():
    picture = np.random.default_rng(1).integers(0, 2**16, (67, 67))
    patterns = local_binary_pattern(picture, 8, 2, "nri_uniform")[2:-2, 2:-2].astype(int)
    cells = patterns.reshape(7, 9, 7, 9).swapaxes(1, 2).reshape(49, -1)
    expected = np.array([np.bincount(cell, minlength=59) for cell in cells])
    ours = lbp_histograms(picture[None].astype(float)).reshape(49, 59)
    assert sorted(ours.T.tolist()) == sorted(expected.T.tolist())  # The bins' order is arbitrary.


def test_a_flat_picture_has_one_pattern():
    assert (lbp_codes(np.full((1, 9, 9), 77.0), 2) == 255).all()


def test_lbp_distances_are_scikit_learns_chi_square(train):
    features = LBP().describe({}, train[:40], probes=True)
    expected = -additive_chi2_kernel(features[:25].astype(float), features[25:].astype(float))
    assert_allclose(LBP().distances(features[:25], features[25:]), expected)


@given(st.integers(0, 1000))
def test_ranks_and_the_area_under_the_roc_curve(seed):
    rng = np.random.default_rng(seed)
    gallery, probes = rng.permutation(12), rng.integers(0, 12, 30)
    same = probes[:, None] == gallery
    distances = rng.integers(0, 20, same.shape) - 4.0 * same
    scores = identification_scores(distances, probes, gallery)
    assert np.array_equal(scores["rank"], stats.rankdata(distances, "max", axis=1)[same])
    assert scores["auc"].mean() == pytest.approx(roc_auc_score(same.ravel(), -distances.ravel()))


def test_a_subject_counts_once_however_many_gallery_pictures_they_have():
    distances = np.array([[1.0, 9, 2, 3, 4]])
    scores = identification_scores(distances, np.array(["b"]), np.array(list("abacb")))
    assert scores["rank"] == 3


def test_the_interval_of_the_area_is_that_of_recomputing_it_for_each_resample():
    rng = np.random.default_rng(0)
    people, same = np.arange(80), np.eye(80, dtype=bool)
    distances = rng.normal(size=(80, 80)) + rng.normal(size=(80, 1)) - 1.5 * same
    areas = []
    for drawn in rng.integers(0, 80, (400, 80)):
        areas.append(roc_auc_score(same[drawn].ravel(), -distances[drawn].ravel()))
    scores = identification_scores(distances, people, people)["auc"]
    bounds = mean_with_interval(scores[:, None], people)[1:, 0]
    assert_allclose(bounds, np.percentile(areas, [2.5, 97.5]), atol=0.008)


def test_the_bootstrap_resamples_subjects_and_not_faces():
    people = np.random.default_rng(0).normal(size=60)
    expected = stats.bootstrap([people], np.mean, method="percentile", rng=0).confidence_interval
    faces, subjects = np.tile(people, 9)[:, None], np.tile(np.arange(60), 9)
    assert_allclose(
        mean_with_interval(faces, subjects)[:, 0], [people.mean(), *expected], atol=0.02
    )


def test_descriptors_that_are_not_numbers_are_refused():
    with pytest.raises(InputError, match="NaN"):
        identification_scores(np.full((2, 2), np.nan), np.arange(2), np.arange(2))


def test_nothing_outside_the_region_is_scored(train):
    region = np.zeros((67, 67), bool)
    region[10:50, 5:40] = True
    inside = quality_scores(train[:4], train[4:8], region)
    cut = quality_scores(train[:4, 10:50, 5:40], train[4:8, 10:50, 5:40])
    assert inside.keys() == {"mse", "psnr", "ssim"}
    for metric, values in inside.items():
        assert_allclose(values, cut[metric])


def test_pooled_psnr_is_that_of_the_mean_error_with_its_bootstrap_interval():
    random = np.random.default_rng(0)
    errors = random.gamma(3, 20, 300)
    value, low, high = mean_with_interval(pooled_psnr(errors)[:, None], np.arange(300))[:, 0]
    resampled = 10 * np.log10(255**2 / random.choice(errors, (4000, 300)).mean(axis=1))
    assert value == pytest.approx(10 * np.log10(255**2 / errors.mean()))
    assert_allclose([low, high], np.percentile(resampled, [2.5, 97.5]), atol=0.03)


@given(st.integers(0, 99))
def test_the_roc_curve_is_scikit_learns_with_strangers_among_the_probes(seed):
    random = np.random.default_rng(seed)
    probes, gallery = random.integers(0, 12, 20), np.arange(8)
    same = probes[:, None] == gallery
    distances = random.integers(0, 30, same.shape) - 8.0 * same
    curve = roc_curve(distances, probes, gallery)
    corners = np.transpose(
        metrics.roc_curve(same.ravel(), -distances.ravel(), drop_intermediate=False)[:2]
    )
    for corner in zip(curve["false_accepts"], curve["verified"], strict=True):
        assert np.isclose(corners, corner).all(axis=1).any()
    assert curve["verified"][-1] == 1


def test_the_pixel_matcher_is_the_cosine_distance(train):
    rows = PixelCosine().describe({}, train[:5], probes=True)
    expected = metrics.pairwise.cosine_distances(train[:5].reshape(5, -1))
    assert_allclose(PixelCosine().distances(rows, rows), expected, atol=1e-12)
