"""Methods that are run in stages, as SSR2's authors ran their rivals."""

import numpy as np
import pytest
import scipy
from geometries import AWKWARD
from hypothesis import given
from hypothesis import strategies as st
from measures import psnr
from numpy.testing import assert_allclose, assert_equal

import facesr
from facesr import METHODS, Degradation, InputError
from facesr.methods.framework.task import Task

QUICK = {
    "scsr_staged": {"atoms": 64, "samples": 2000, "patch_size": 2.5},
    "kim_kwon_staged": {"basis": 20, "samples": 2000, "steps": 0},
    "selfex_staged": {"rounds": 3},
    "srcnn_staged": {"steps": 60, "crop": 8},
    "srgan_staged": {"steps": 150, "crop": 8, "blocks": 1, "width": 16, "adversarial_steps": 0},
}


def fit(name, faces, shrink, **settings):
    if remedy := METHODS[name].missing_extra():
        pytest.skip(remedy)
    return facesr.fit(name, faces, shrink, **QUICK[name] | settings)


@pytest.mark.parametrize(
    ("scale", "largest", "expected"),
    [(4, 4, [4]), (8, 4, [2, 4]), (16, 4, [4, 4]), (16, 8, [2, 8]), (8, 2, [2, 2, 2])],
)
def test_the_stages_are_those_of_the_paper(scale, largest, expected):
    task = Task(degradation=Degradation(scale, kernel="pyramid"), shape=(64, 64))
    stages = METHODS.create("selfex_staged", largest_stage=largest).stages(task)
    assert stages == [Degradation(each, kernel="pyramid") for each in expected]


@pytest.mark.parametrize("name", QUICK)
def test_a_saved_model_beats_interpolation(name, train, probes, tmp_path):
    shrink = Degradation(4, kernel="pyramid")
    fit(name, train[::7], shrink, largest_stage=2).save(tmp_path / "model")
    model, truth = facesr.load(tmp_path / "model"), probes[:3]
    low = shrink(truth)
    assert psnr(model.upscale(low), truth) > psnr(model.task.enlarge(low), truth) + 0.5


def test_two_stages_are_two_plain_models_one_after_the_other(train, probes):
    faces, settings = train[::14, :64, :64], QUICK["scsr_staged"]
    low = expected = Degradation(8)(probes[:2, :64, :64])
    for scale, side in (2, 16), (4, 64):
        plain = facesr.fit("scsr", faces, Degradation(scale), **settings)
        task = Task(degradation=Degradation(scale), shape=(side, side))
        expected = plain.method.upscale(plain.arrays, expected, task).clip(0, 255)
    assert_allclose(fit("scsr_staged", faces, Degradation(8)).upscale(low), expected, atol=1e-6)


@given(
    st.sampled_from([(4, "pyramid"), (8, "pyramid"), (4, "box"), (5, "bicubic"), (2.5, "bicubic")]),
    st.sampled_from([2, 4]),
    st.booleans(),
)
def test_a_spot_stays_in_its_place_whatever_grid_the_stages_assume(true, largest, assumes_bicubic):
    shrink, centre = Degradation(true[0], kernel=true[1], rounded=False), np.array([37.3, 44.6])
    distances = np.linalg.norm(np.indices((77, 90)).transpose(1, 2, 0) - centre, axis=2)
    spot = 200 * np.exp(-((distances[None] / 10) ** 2))
    settings = {"largest_stage": largest, "assumes_bicubic": assumes_bicubic}
    model = fit("selfex_staged", spot, shrink, strength=0, rounds=0, levels=1, **settings)
    found = scipy.ndimage.center_of_mass(model.upscale(shrink(spot))[0])
    assert_allclose(found, centre, atol=0.15)


@pytest.mark.parametrize(("shape", "shrink"), AWKWARD)
def test_any_shape_and_scale(shape, shrink, train):
    faces = train[::14, 20 : 20 + shape[0], 20 : 20 + shape[1]]
    large = fit("selfex_staged", faces, shrink, largest_stage=2).upscale(shrink(faces[:2]))
    assert psnr(large, faces[:2]) > 18


@pytest.mark.parametrize(
    ("settings", "cause"), [({"largest_stage": 3}, "2, 4, 8"), ({"patch_size": 5}, "too large")]
)
def test_settings_that_no_stage_could_follow_are_refused(settings, cause, train):
    with pytest.raises(InputError, match=cause):
        fit("scsr_staged", train, Degradation(16), **settings)


def test_kim_and_kwon_learns_nothing_from_the_faces(train):
    tiny = {"samples": 500, "basis": 10}
    faces, black = train[:2], np.zeros((1, 20, 20))
    one, other = (fit("kim_kwon_staged", each, Degradation(2), **tiny) for each in (faces, black))
    assert_equal(one.arrays, other.arrays)


def test_selfex_needs_no_training_faces():
    assert not METHODS["selfex_staged"].learns()
