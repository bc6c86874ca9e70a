import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from PIL import Image
from scipy.ndimage import gaussian_filter, map_coordinates

from facesr.imaging.degradation import Degradation
from facesr.methods.framework.task import Task
from facesr.methods.interpolation import BSpline, Lanczos
from facesr.methods.parts.back_projection import back_project

shapes = st.tuples(st.integers(1, 60), st.integers(1, 60))
degradations = st.one_of(
    st.builds(Degradation, st.floats(1.1, 9), kernel=st.sampled_from(["bicubic", "box"])),
    st.builds(Degradation, st.sampled_from([2, 4, 16]), kernel=st.just("pyramid")),
)


def noise(shape):
    return np.random.default_rng(0).uniform(0, 255, (1, *shape))


@given(shapes, degradations)
def test_the_spline_is_scipys(shape, degradation):
    task = Task(degradation=degradation, shape=shape)
    low, points = noise(task.low_shape), degradation.to_small(np.indices(shape))
    # SciPy's own mirror is only approximate for short lines.
    expected = map_coordinates(np.pad(low[0], 30, "symmetric"), points + 30, order=3)
    assert_allclose(BSpline().upscale({}, low, task)[0], expected, atol=1e-8)


@pytest.mark.parametrize("scale", [2, 2.5, 8])
def test_lanczos_is_pillows(scale):
    low, shape = noise((10, 14)), (int(10 * scale), int(14 * scale))
    # Pillow cuts its kernel short at an edge, so it is given the mirrored margin.
    padded = Image.fromarray(np.pad(low[0], 4, "symmetric").astype(np.float32))
    expected = padded.resize(shape[::-1], Image.Resampling.LANCZOS, box=(4, 4, 18, 14))
    task = Task(degradation=Degradation(scale), shape=shape)
    assert_allclose(Lanczos().upscale({}, low, task)[0], expected, atol=1e-3)


@pytest.mark.parametrize("method", [BSpline(), Lanczos()])
def test_a_pyramids_samples_stay_where_they_were_taken(method):
    task = Task(degradation=Degradation(8, kernel="pyramid"), shape=(41, 30))
    low = noise(task.low_shape)
    assert_allclose(method.upscale({}, low, task)[:, ::8, ::8], low)


@given(shapes, degradations)
def test_back_projection_equals_its_steps_taken_in_the_large_face(shape, degradation):
    task = Task(degradation=degradation.but(rounded=False), shape=shape)
    low, expected = noise(task.low_shape), noise(shape)
    for _ in range(5):
        lack = task.enlarge(low - task.degradation.shrink(expected))
        expected += gaussian_filter(lack, 0.5**0.5, radius=2, axes=(1, 2))
    assert_allclose(back_project(noise(shape), low, task, 5), expected, atol=1e-8)
