import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from facesr.imaging.degradation import Degradation
from facesr.methods.framework.task import Pairs, Task
from facesr.methods.parts import patch_coding
from facesr.methods.parts.back_projection import back_project
from facesr.methods.scsr import ScSR

QUICK = ScSR(atoms=64, samples=2000, patch_size=3)


def fitted(method, faces, scale=4):
    task = Task(degradation=Degradation(scale), shape=faces.shape[1:])
    return method.fit(Pairs(faces.astype(float), task.degradation(faces)), None, task), task


@pytest.mark.parametrize("scale", [4, "40/15"])
def test_coding_improves_on_back_projection_which_improves_on_bicubic(scale, train, probes):
    method = QUICK.but(atoms=256, samples=8000)
    dictionary, task = fitted(method, train, scale)
    low = task.degradation(probes)
    bicubic = task.enlarge(low)
    results = method.upscale(dictionary, low, task), back_project(bicubic, low, task, 20), bicubic
    coded, projected, plain = (np.mean((faces - probes) ** 2) for faces in results)
    assert coded < 0.98 * projected < 0.9 * plain


def test_the_seed_decides_the_dictionary(train):
    first, again, other = (fitted(QUICK.but(seed=seed), train)[0] for seed in (1, 1, 2))
    assert_array_equal(first["high_atoms"], again["high_atoms"])
    assert not np.allclose(first["high_atoms"], other["high_atoms"])


def test_coding_learns_to_correct_an_estimate_that_is_not_bicubic(train, probes):
    def negative(faces):
        return 255.0 - faces

    task = Task(degradation=Degradation(2), shape=train.shape[1:])
    dictionary = QUICK.learn(negative(train), train.astype(float), task)
    sharpened = QUICK.sharpen(dictionary, negative(probes[0])[None], task)[0]
    slopes = (np.diff(face, 2).ravel() for face in (sharpened, probes[0].astype(float)))
    assert np.corrcoef(*slopes)[0, 1] > 0.3  # The estimate itself has -1.


def test_coding_in_smaller_batches_changes_nothing(train, probes, monkeypatch):
    dictionary, task = fitted(QUICK, train)
    low = task.degradation(probes[:1])
    whole = QUICK.upscale(dictionary, low, task)
    monkeypatch.setattr(patch_coding, "BATCH_PATCHES", 50)
    assert_allclose(QUICK.upscale(dictionary, low, task), whole, atol=1e-6)


def test_flat_training_faces_leave_the_bicubic_face(probes):
    method = QUICK.but(back_projections=0)
    dictionary, task = fitted(method, np.full((2, *probes.shape[1:]), 90))
    low = task.degradation(probes[:1])
    assert_allclose(method.upscale(dictionary, low, task), task.enlarge(low))


@given(st.tuples(st.integers(1, 30), st.integers(4, 30)), st.floats(1.1, 12))
def test_any_geometry_ends_nearer_to_the_small_face_than_it_began(shape, scale):
    faces = np.random.default_rng(0).uniform(0, 255, (3, *shape))
    method = ScSR(atoms=8, samples=20)
    dictionary, task = fitted(method, faces, scale)
    low, shrink = task.degradation(faces), task.degradation.but(rounded=False)
    before, after = (
        np.linalg.norm(
            shrink(method.but(back_projections=n).upscale(dictionary, low, task).clip(0, 255)) - low
        )
        for n in (0, 20)
    )
    assert after <= 0.95 * before + 1e-6
