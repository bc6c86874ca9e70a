import numpy as np
import pytest
import scipy

from facesr import Degradation
from facesr.evaluation.mix_ups import find_mix_up

SHRINK = Degradation(4)


@pytest.fixture(scope="module")
def faces(probes):
    return probes[..., None] * [1, 0.8, 0.65]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda faces: faces[..., ::-1], "red and blue swapped"),
        (lambda faces: (faces / 255).round(), "from 0 to 1"),
        (lambda faces: faces[:, :, ::-1], "mirrored"),
        (lambda faces: faces[:, ::-1], "upside down"),
        (lambda faces: faces.swapaxes(1, 2), "rows and columns"),
        (lambda faces: 255 - faces, "negatives"),
        (lambda faces: (faces + 255) / 2, "-1 to 1"),
        (lambda faces: np.roll(faces, 1, axis=0), "other probes"),
    ],
)
def test_a_mistake_is_named(faces, mistake, message):
    assert message in find_mix_up(mistake(faces), SHRINK(faces), SHRINK)


def test_results_that_stray_far_from_their_input_are_still_scored(faces, train):
    noise = np.random.default_rng(0).normal(0, 300, faces.shape)
    strangers = train[:: len(train) // len(faces)][: len(faces), ..., None] * [1, 0.9, 0.8]
    for results in (
        faces,
        faces.mean(axis=3),
        faces + scipy.ndimage.gaussian_filter(noise, (0, 4, 4, 0)),
        0.7 * np.roll(faces, (3, -2), (1, 2)) + 30,
        (faces + strangers) / 2,
        strangers,
        np.broadcast_to(faces.mean(axis=0), faces.shape),
    ):
        assert find_mix_up(results.clip(0, 255), SHRINK(faces), SHRINK) is None
