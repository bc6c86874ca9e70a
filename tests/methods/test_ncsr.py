import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from facesr.imaging.degradation import Degradation
from facesr.imaging.sliding import SlidingPatches
from facesr.methods.framework.task import Task
from facesr.methods.ncsr import NCSR, gradient_descent

QUICK = NCSR(rounds=1, adaptive_rounds=1, iterations=4, clusters=4, patch_size=6)

tasks = st.builds(
    Task,
    degradation=st.builds(Degradation, st.floats(1.1, 16))
    | st.builds(Degradation, st.sampled_from([2, 4, 8]), kernel=st.just("pyramid")),
    shape=st.tuples(st.integers(1, 24), st.integers(1, 24)),
)


@pytest.mark.parametrize("scale", [5, "40/15"])
def test_shrinkage_improves_on_descent_which_improves_on_bicubic(scale, probes):
    faces, method = probes[:3], NCSR(rounds=1, adaptive_rounds=1, iterations=40)
    task = Task(degradation=Degradation(scale), shape=faces.shape[1:])
    low = task.degradation(faces)
    variants = method, method.but(threshold=0, adaptive_threshold=0)
    results = *(variant.upscale({}, low, task) for variant in variants), task.enlarge(low)
    shrunk, descended, plain = (np.mean((result - faces) ** 2) for result in results)
    assert shrunk < 0.97 * descended < 0.9 * plain


@given(tasks)
def test_descent_is_five_plain_gradient_steps_and_lowers_the_error(task):
    random = np.random.default_rng(0)
    small, face = random.random(task.low_shape), random.random(task.shape)
    operator = np.kron(*map(task.degradation.matrix, task.shape))
    step, expected = 7 / 9 / np.linalg.norm(operator, 2) ** 2, face.ravel()
    for _ in range(5):
        expected = expected + step * operator.T @ (small.ravel() - operator @ expected)

    result = gradient_descent(small, task)(face)

    assert_allclose(result.ravel(), expected, atol=1e-9)
    before, after = (np.linalg.norm(operator @ x.ravel() - small.ravel()) for x in (face, result))
    assert after < before


@given(tasks, st.sampled_from([0, 200]))
def test_a_flat_face_stays_flat_in_any_geometry(task, level):
    low = np.full((1, *task.low_shape), float(level))
    assert_allclose(QUICK.upscale({}, low, task), level, atol=1e-6)


@given(tasks)
def test_noise_gives_a_finite_face_in_any_geometry(task):
    low = np.random.default_rng(0).uniform(0, 255, (1, *task.low_shape))
    assert np.isfinite(QUICK.upscale({}, low, task)).all()


def test_textures_get_orthonormal_bases_of_their_own_and_smooth_patches_the_dct():
    stripes = np.tile(128 + 60 * np.sin(np.arange(24)), (24, 1))
    face = np.hstack([stripes, np.full((24, 24), 128), stripes.T])
    grid = SlidingPatches(face.shape, 6, stride=6)
    bases, labels = QUICK.but(clusters=8).local_bases(face, grid)
    upright, flat, level = (set(labels.reshape(4, 12)[:, i : i + 2].flat) for i in (1, 5, 9))
    assert flat == {0}
    assert 0 not in upright | level
    assert not upright & level
    assert_allclose(bases @ bases.mT - np.eye(36), 0, atol=1e-9)


def test_the_non_local_mean_of_a_noisy_pattern_is_nearer_to_the_pattern():
    random = np.random.default_rng(0)
    pattern = np.tile(random.uniform(0, 255, (5, 5)), (6, 6))
    noisy = pattern + random.normal(0, 5, pattern.shape)
    grid = SlidingPatches(pattern.shape, 6, stride=2)
    matches, weights = QUICK.similar_patches(noisy, grid)
    means = np.einsum("nk,nkp->np", weights, SlidingPatches(pattern.shape, 6).cut(noisy)[matches])
    assert np.std(means - grid.cut(pattern)) < 2
