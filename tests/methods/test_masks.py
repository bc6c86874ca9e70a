import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import facesr
from facesr import Degradation, InputError
from facesr.imaging.occlusion import inpaint, occlusion_mask
from facesr.methods.framework import task

MOUTH = occlusion_mask("mouth", (67, 67))


@pytest.mark.parametrize("name", ["bicubic", "eigen_patches", "ssr2"])
@pytest.mark.parametrize("shrink", [Degradation(4, kernel="pyramid"), Degradation(2.5, blur=0.4)])
def test_what_lies_under_a_mask_has_no_effect(name, shrink, train, probes):
    model, faces = facesr.fit(name, train[:90], shrink), np.stack([probes[:3]] * 3, axis=-1)
    clutter = np.random.default_rng(0).integers(0, 256, faces.shape)
    occluded = shrink(np.where(MOUTH[..., None], clutter, faces))
    assert_array_equal(model.upscale(occluded, MOUTH), model.upscale(shrink(faces), MOUTH))
    assert np.abs(model.upscale(occluded) - model.upscale(shrink(faces))).max() > 20


def test_each_face_may_have_its_own_mask(train, probes):
    model = facesr.fit("ssr2", train[:90], shrink := Degradation(4))
    low = shrink(probes[:4])
    masks = np.random.default_rng(0).random(low.shape) < 0.3
    masks[1], masks[3] = False, masks[0]
    alone = [model.upscale(face[None], mask)[0] for face, mask in zip(low, masks, strict=True)]
    assert_allclose(model.upscale(low, masks), alone, atol=1e-3)
    assert_allclose(alone[1], model.upscale(low)[1], atol=1e-3)


def test_a_hole_in_a_ramp_is_filled_with_the_ramp():
    ramp = np.add.outer(2.0 * np.arange(67), np.arange(67))[None]
    assert_allclose(inpaint(ramp * ~MOUTH, MOUTH), ramp)


@pytest.mark.parametrize(
    ("mask", "cause"),
    [
        (np.zeros((16, 17)), r"\(17, 17\) or \(67, 67\)"),
        (np.zeros((3, 17, 17)), "each of the 2 faces"),
        (np.ones((67, 67)), "leaves no pixel"),
    ],
)
def test_a_bad_mask_is_refused(mask, cause, train):
    with pytest.raises(InputError, match=cause):
        facesr.fit("bicubic", train, Degradation(4)).upscale(np.zeros((2, 17, 17)), mask)


def test_a_method_that_would_hold_too_many_faces_is_refused(train, monkeypatch):
    monkeypatch.setattr(task, "MAX_PIXELS", 67 * 67 * 100)
    with pytest.raises(InputError, match=r"limit at their size is 100.*train_faces"):
        facesr.fit("ne", train, Degradation(4))
