import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression, Ridge

from facesr.solvers.neighbours import embedding_weights
from facesr.solvers.pca import Moments, leading_axes, pca_transfer, principal_axes
from facesr.solvers.ridge import combine, ridge_weights


@st.composite
def problems(draw):
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    k, pixels = draw(st.integers(1, 30)), draw(st.integers(1, 30))
    chosen = np.array([rng.permutation(40)[:k] for _ in range(3)])
    return rng.uniform(0, 255, (40, pixels)), rng.uniform(0, 255, (3, pixels)), chosen


@given(problems())
def test_ridge_weights_are_scikit_learns(problem):
    atoms, signals, chosen = problem
    weights = ridge_weights(atoms, signals, chosen, 3.0)
    for signal, some, w, mix in zip(
        signals, chosen, weights, combine(atoms, chosen, weights), strict=True
    ):
        assert_allclose(
            w, Ridge(3, fit_intercept=False).fit(atoms[some].T, signal).coef_, atol=1e-7
        )
        assert_allclose(mix, w @ atoms[some])


@given(problems())
def test_embedding_weights_solve_the_literal_k_by_k_system(problem):
    atoms, signals, chosen = problem
    locality = 5.0 * chosen
    weights = embedding_weights(atoms, signals, chosen, 1e-4, locality)
    for signal, some, extra, w in zip(signals, chosen, locality, weights, strict=True):
        gram = (atoms[some] - signal) @ (atoms[some] - signal).T
        literal = np.linalg.solve(gram + np.diag(1e-4 * gram.trace() + extra), np.ones(len(some)))
        assert_allclose(w, literal / literal.sum(), atol=1e-8)


@pytest.mark.parametrize("shape", [(20, 50), (50, 20)])
def test_principal_axes_are_scikit_learns(shape):
    rows = np.random.default_rng(0).normal(size=shape) * np.arange(shape[1])
    expected = PCA(0.9, svd_solver="full").fit(rows)
    strengths, axes = principal_axes(rows - rows.mean(axis=0), 0.9)
    assert_allclose(strengths, expected.singular_values_)
    assert_allclose(np.abs(axes), np.abs(expected.components_), atol=1e-9)


def test_pca_transfer_is_principal_component_regression():
    rng = np.random.default_rng(0)
    low, high, probes = rng.normal(size=(60, 9)), rng.normal(size=(60, 30)), rng.normal(size=(4, 9))
    pca = PCA(0.8, svd_solver="full").fit(low)
    expected = LinearRegression().fit(pca.transform(low), high).predict(pca.transform(probes))
    centred = low - low.mean(axis=0)
    moments = Moments(centred, low.mean(axis=0), high.mean(axis=0), centred.T @ high)
    matrix, offset = pca_transfer(moments, 0.8)
    assert_allclose(probes @ matrix + offset, expected)


@pytest.mark.parametrize("variance", [0.5, 0.99, 0.9999, 1])
def test_leading_axes_hold_the_variance_with_hardly_more_than_the_fewest(variance, monkeypatch):
    monkeypatch.setattr("facesr.solvers.pca.FIRST_RANK", 16)
    rows = np.random.default_rng(0).normal(size=(600, 100)) * 0.9 ** np.arange(100)
    powers = np.linalg.svd(rows, compute_uv=False) ** 2
    fewest = 1 + np.sum(powers.cumsum()[:-1] <= variance * powers.sum())
    axes = leading_axes(rows.__getitem__, rows.shape, variance)
    assert np.sum((rows @ axes.T) ** 2) >= (variance - 1e-9) * powers.sum()
    assert fewest <= len(axes) <= 1.2 * fewest + 1
