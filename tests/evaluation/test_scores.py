import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats
from skimage.metrics import peak_signal_noise_ratio, structural_similarity
from sklearn import metrics
from sklearn.metrics import roc_auc_score

from facesr import InputError
from facesr.arrays import to_bytes
from facesr.evaluation.bootstrap import mean_with_interval
from facesr.evaluation.identification import identification_scores, roc_curve
from facesr.evaluation.pixels import PixelCosine
from facesr.evaluation.quality import pooled_psnr, quality_scores
from facesr.evaluation.ssim import ssim


@pytest.fixture(autouse=True, scope="module")
def several_chunks():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("facesr.evaluation.identification.PAIRS", 50)
        yield


WANG = {"gaussian_weights": True, "sigma": 1.5, "use_sample_covariance": False}


def test_psnr_and_ssim_are_scikit_images(train):
    faces, originals = train[:20, :, 9:], train[1:21, :, 9:]
    scores = quality_scores(faces, originals)
    for i, pair in enumerate(zip(originals, faces, strict=True)):
        assert scores["psnr"][i] == pytest.approx(peak_signal_noise_ratio(*pair))
        assert scores["ssim"][i] == pytest.approx(structural_similarity(*pair, **WANG), abs=2e-6)


@given(
    st.tuples(st.integers(1, 12), st.integers(11, 80), st.integers(11, 80)),
    st.integers(0, 255),
    st.sampled_from([0, 1, 10, 200]),
    st.sampled_from([0, 1, 10, 200]),
)
def test_ssim_is_scikit_images_at_any_shape_brightness_and_contrast(shape, level, contrast, error):
    rng = np.random.default_rng(level)
    originals = to_bytes(rng.normal(level, contrast, shape))
    faces = to_bytes(rng.normal(originals, error))
    expected = [structural_similarity(*pair, **WANG) for pair in zip(faces, originals, strict=True)]
    # The rounding errors of single precision average out over the windows.
    windows = (shape[1] - 10) * (shape[2] - 10)
    assert_allclose(ssim(faces, originals), expected, atol=5e-4 / windows**0.5)


def test_faces_smaller_than_the_window_of_ssim_are_refused():
    with pytest.raises(InputError, match="faces of 30 x 10"):
        ssim(np.zeros((1, 10, 30)), np.zeros((1, 10, 30)))


def test_a_perfect_face_has_full_and_finite_scores(train):
    scores = quality_scores(train[:2], train[:2])
    assert_allclose([scores["ssim"], scores["texture_consistency"]], 1)
    assert_allclose(scores["psnr"], 10 * np.log10(255**2 * 67**2))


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
        genuine, impostor = distances[drawn][same[drawn]], distances[drawn][~same[drawn]]
        areas.append(np.mean(genuine[:, None] < impostor))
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


def test_a_stranger_and_any_infinite_distance_are_refused():
    with pytest.raises(InputError, match="not in the gallery"):
        identification_scores(np.ones((1, 2)), np.array(["b"]), np.array(["a", "c"]))
    with pytest.raises(InputError, match="infinite"):
        identification_scores(np.array([[1, np.inf, 2]]), np.array([0]), np.array([0, 0, 1]))


def test_nothing_outside_the_region_is_scored(train):
    region = np.zeros((67, 67), bool)
    region[10:50, 5:40] = True
    inside = quality_scores(train[:4], train[4:8], region)
    cut = quality_scores(train[:4, 10:50, 5:40], train[4:8, 10:50, 5:40])
    assert inside.keys() == {"mse", "psnr", "ssim"}
    for metric, values in inside.items():
        assert_allclose(values, cut[metric], atol=1e-5)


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
