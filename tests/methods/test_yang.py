import numpy as np
from numpy.testing import assert_allclose
from scipy.ndimage import convolve
from scipy.optimize import lsq_linear

import facesr
from facesr import Degradation
from facesr.methods.framework.task import Task
from facesr.methods.yang import Yang

QUICK = {"parts": 30, "rounds": 10, "atoms": 64, "samples": 2000}
PYRAMID = Degradation(8, kernel="pyramid")


def test_the_smooth_face_solves_the_papers_problem(train, probes):
    method, task = Yang(**QUICK), Task(degradation=PYRAMID, shape=(67, 67))
    arrays, low = method.factorise(train[::3], task), PYRAMID(probes[:1])
    parts = arrays["parts"].reshape(-1, 67, 67).astype(float)
    small = PYRAMID.but(rounded=False).shrink(parts)
    rough = convolve(parts, [[[0, 1, 0], [1, -4, 1], [0, 1, 0]]]) * method.smoothness**0.5 / 8
    system = np.hstack([small.reshape(30, -1), rough.reshape(30, -1)]).T
    code = lsq_linear(system, np.r_[low.ravel(), np.zeros(67**2)], (0, np.inf), "bvls").x
    assert_allclose(
        method.smooth_faces(arrays, low, task)[0], np.tensordot(code, parts, 1), atol=0.01
    )


def test_the_parts_restore_what_back_projection_alone_cannot(train, probes):
    low = PYRAMID(probes)
    yang, alone = (
        np.mean((model.upscale(low) - probes) ** 2)
        for model in (
            facesr.fit("yang", train, PYRAMID, **QUICK),
            facesr.fit("selfex", train, PYRAMID, strength=0, rounds=0),
        )
    )
    assert yang < 0.9 * alone


def test_the_dictionary_learns_from_faces_that_the_parts_have_not_seen(train, monkeypatch):
    errors = []
    monkeypatch.setattr(Yang, "learn", lambda _, a, b, task: errors.append(np.std(a - b)) or {})
    faces, shrink = train[::35], Degradation(2)
    model = facesr.fit("yang", faces, shrink, smoothness=0, safeguards=False)
    own = model.method.smooth_faces(model.arrays, shrink(faces), model.task)
    assert errors[0] > 3 * np.std(own - faces)
