"""Models that the release saved open whole, and give the faces that they gave then."""

import numpy as np
import pytest
from measures import psnr
from numpy.testing import assert_allclose

import facesr
from facesr import METHODS


@pytest.mark.parametrize(
    "name", [name for name in METHODS if not name.endswith(("srgan", "_staged"))]
)
def test_a_released_model_gives_the_same_faces(name, shared):
    if remedy := METHODS[name].missing_extra():
        pytest.skip(remedy)
    folder = shared / "released" / "5a0285d"
    with np.load(folder / "expected.npz") as expected:
        faces = facesr.load(folder / "models" / f"{name}.npz").upscale(expected["low"])
        if name == "ncsr":  # Its clustering magnifies rounding, which differs between processors.
            assert psnr(faces, expected[name]) > 40
        else:
            assert_allclose(faces, expected[name], atol=0.01)
