import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import linprog
from sklearn.linear_model import lars_path

from facesr.reporting.sinusoids import sinusoid_example
from facesr.solvers.pca import streamed_axes
from facesr.solvers.recovery import Recovery

seeds, solvers = st.integers(0, 999), st.sampled_from(["active_set", "alm"])


def problem(seed, atoms, samples):
    random = np.random.default_rng(seed)
    return random.normal(size=(atoms, samples)), random.normal(size=(2, samples))


@given(seeds, st.integers(2, 30), st.integers(2, 30), st.floats(0.05, 5), solvers)
def test_the_lasso_is_the_homotopys(seed, count, samples, penalty, solver):
    atoms, signals = problem(seed, count, samples)
    codes = Recovery.over(atoms, solver).sparse(signals, penalty)
    for code, signal in zip(codes, signals, strict=True):
        path = lars_path(atoms.T, signal, method="lasso", alpha_min=penalty / samples)[2]
        assert_allclose(code, path[:, -1], atol=2e-4)


@given(seeds, st.integers(2, 10), solvers)
def test_basis_pursuit_is_the_linear_programme(seed, samples, solver):
    atoms, signals = problem(seed, 25, samples)
    code = Recovery.over(atoms, solver).sparse(signals[:1], 0)[0]
    best = linprog(np.ones(50), A_eq=np.c_[atoms.T, -atoms.T], b_eq=signals[0])
    assert_allclose(code @ atoms, signals[0], atol=1e-4)
    assert np.abs(code).sum() == pytest.approx(best.fun, rel=1e-4)


@given(seeds, st.floats(0.05, 1.5))
def test_denoising_meets_its_radius_and_its_dual_bound(seed, share):
    atoms, signals = problem(seed, 25, 8)
    radius = share * np.linalg.norm(signals[0])
    code = Recovery.over(atoms).sparse_within(signals[:1], radius)[0]
    left = signals[0] - code @ atoms
    assert np.linalg.norm(left) <= radius * (1 + 1e-9)
    dual = left / np.abs(atoms @ left).max()
    bound = max(signals[0] @ dual - radius * np.linalg.norm(dual), 0)
    assert np.abs(code).sum() == pytest.approx(bound, abs=1e-6)


def test_fifty_samples_give_the_papers_sinusoids_under_l1_only():
    atoms, code, seen = sinusoid_example()
    recovery, samples = Recovery.over(atoms[:, seen]), code[None] @ atoms[:, seen]
    assert_allclose(recovery.sparse(samples, 0)[0], code, atol=1e-6)
    assert np.linalg.norm(recovery.ridge(samples, 0) - code) > 0.9 * np.linalg.norm(code)


@given(seeds, st.integers(2, 2500))
def test_streamed_axes_are_the_leading_singular_vectors(seed, count):
    random = np.random.default_rng(seed)
    rows = random.normal(size=(count, 60)) * 0.7 ** np.arange(60) @ random.normal(size=(60, 60))
    strengths, axes = streamed_axes(rows.__getitem__, count, rank=16)
    _, expected, directions = np.linalg.svd(rows, full_matrices=False)
    assert len(axes) == min(count, 16)
    assert_allclose(axes @ axes.T, np.eye(len(axes)), atol=1e-6)
    assert_allclose(strengths[:6], expected[:6], rtol=1e-3)
    assert np.linalg.norm(directions[:6] @ axes.T, axis=1).min() > 0.9999
