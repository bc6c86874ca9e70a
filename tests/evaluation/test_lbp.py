import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage
from skimage.feature import local_binary_pattern
from sklearn.metrics.pairwise import additive_chi2_kernel

from facesr import InputError
from facesr.evaluation.lbp import LBP, chi_square
from facesr.evaluation.texture import lbp_codes, lbp_histograms


def leads_of_neighbours(picture, radius):
    """Return by how much each of the eight neighbours exceeds each pixel inside the rim."""
    angles = np.arange(8) * np.pi / 4
    steps = radius * np.transpose([np.sin(angles), -np.cos(angles)])
    leads = np.array(
        [ndimage.shift(1.0 * picture, step, order=1, mode="nearest") for step in steps]
    )
    return (leads - picture)[:, radius:-radius, radius:-radius]


@given(
    st.tuples(st.integers(1, 3), st.integers(9, 40), st.integers(9, 40)),
    st.integers(1, 4),
    st.sampled_from([1, 2, 4, 256]),
    st.integers(0, 99),
)
def test_codes_are_scikit_images_except_that_a_tie_is_always_a_one(shape, radius, levels, seed):
    # Between pixels, scikit-image leaves a tie to its rounding errors.
    pictures = 255 - np.random.default_rng(seed).integers(0, levels, shape, np.uint8)
    for picture, codes in zip(pictures, lbp_codes(pictures, radius), strict=True):
        theirs = local_binary_pattern(picture, 8, radius)[radius:-radius, radius:-radius]
        leads = leads_of_neighbours(picture, radius)
        ours, theirs = (
            np.unpackbits(each.astype(np.uint8)[None], 0, bitorder="little")
            for each in (codes, theirs)
        )
        assert_array_equal(ours, leads >= -5e-5)
        clear = np.abs(leads) > 5e-3  # It also rounds the neighbours' places to five decimals.
        assert_array_equal(ours[clear], theirs[clear])


def test_a_face_has_the_same_histograms_alone_or_in_a_batch(train):
    alone = [lbp_histograms(face[None], 3, 5)[0] for face in train[:20, 5:]]
    assert_array_equal(lbp_histograms(train[:20, 5:], 3, 5), alone)


def test_a_face_that_is_all_rim_is_refused():
    with pytest.raises(InputError, match="radius=8"):
        lbp_histograms(np.zeros((1, 16, 30)), 8)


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


@given(
    st.integers(1, 9),
    st.sampled_from([1, 7, 140]),
    st.integers(1, 130),
    st.sampled_from([0, 0.1, 3, 500]),
)
def test_chi_square_is_scikit_learns_and_equal_rows_tie(probes, people, bins, mean):
    counts = np.random.default_rng(bins).poisson(mean, (probes + people, bins)).astype(float)
    counts[-1] = counts[probes]
    distances = chi_square(*np.split(counts.astype(np.float32), [probes]))
    assert_allclose(distances, -additive_chi2_kernel(*np.split(counts, [probes])), atol=1e-8)
    assert_array_equal(distances[:, 0], distances[:, -1])
