"""With the faces that people have, the published methods stay above interpolation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from measures import psnr
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import facesr
from facesr import METHODS, Degradation, InputError, Pairs
from facesr.datasets.orl import ORL
from facesr.methods.framework.task import Task
from facesr.methods.safeguards.consistency import Consistency
from facesr.methods.safeguards.top_up import topped_up
from facesr.pipeline.configuration.variants import variants

MAIN = ["lmcss", "ne", "eigen_patches", "ssr2", "eigentransformation"]
SHRINK = Degradation(4)


@pytest.fixture(scope="module")
def unseen(orl):
    return orl("validation_probe")[0][::5]


def gain(model, faces, shrink=None):
    low = (shrink or model.task.degradation)(faces)
    return psnr(model.upscale(low), faces) - psnr(model.task.enlarge(low).clip(0, 255), faces)


def pillow(faces):
    """Another kernel than ours, on a grid that drifts from ours by a large pixel."""
    small = (Image.fromarray(face).resize((17, 17), Image.Resampling.BILINEAR) for face in faces)
    return np.array([np.asarray(face) for face in small])


@pytest.mark.parametrize("name", MAIN)
@pytest.mark.parametrize(("count", "scale"), [(20, 1.5), (25, 4), (26, 16), (100, "40/15")])
def test_few_faces_beat_bicubic(name, count, scale, train, unseen):
    crop = np.s_[:, :, :] if scale == 16 else np.s_[:, 5:45, 10:42]
    model = facesr.fit(name, train[:count][crop], Degradation(scale))
    assert gain(model, unseen[crop]) > 0.5


@pytest.mark.parametrize("name", ["ssr2", "eigentransformation"])
def test_shuffled_pictures_of_few_people_beat_bicubic(name, train, unseen):
    shuffled = np.random.default_rng(0).permutation(train[:100])
    assert gain(facesr.fit(name, shuffled, SHRINK), unseen) > 1


@pytest.mark.parametrize("name", ["lmcss", "eigen_patches", "ssr2"])
def test_without_its_safeguards_a_method_collapses(name, train, unseen):
    assert gain(facesr.fit(name, train[:25], SHRINK, safeguards=False), unseen) < -3


@pytest.mark.parametrize("name", ["eigen_patches", "ssr2"])
@pytest.mark.parametrize(
    ("shrink", "least"), [(SHRINK, 0.5), (pillow, 2), (SHRINK.but(noise=20), 0.3)]
)
def test_pairs_that_the_user_made_beat_bicubic(name, shrink, least, train, unseen):
    model = facesr.fit(name, Pairs(train[:24], shrink(train[:24])), SHRINK)
    assert gain(model, unseen, shrink) > least


def test_copies_of_the_users_pairs_are_shrunk_as_the_user_would(train):
    pairs = Pairs(train[:20], pillow(train[:20]))
    more = topped_up(pairs, Task(degradation=SHRINK, shape=(67, 67)), copies=6)
    assert_array_equal(more.large[::6], pairs.large)
    assert_array_equal(more.large[1::6], pairs.large[..., ::-1])
    assert len(np.unique(more.large, axis=0)) > 115
    assert np.std(more.small - pillow(more.large)) < 0.2 * np.std(more.small - SHRINK(more.large))


@pytest.mark.parametrize("given", [np.asarray, lambda faces: Pairs(faces, Degradation(8)(faces))])
def test_the_kernel_cascade_beats_bicubic_with_few_faces(given, train, unseen):
    crop = np.s_[:, 4:52, 10:58]
    model = facesr.fit("kernel_cascade", given(train[:20][crop]), Degradation(8), network=0)
    assert gain(model, unseen[crop]) > 0.5


@pytest.mark.parametrize("k", ["all", 50, 150])
def test_a_count_that_is_cut_to_the_faces_takes_in_their_copies(k, train, unseen):
    (variant,) = variants("lmcss", {"k": k}, lambda _: 24, exact=())
    assert gain(facesr.fit("lmcss", train[:24], SHRINK, **variant.method.plain()), unseen) > 0.5


@pytest.mark.parametrize("name", ["lmcss", "ne"])
def test_a_few_hundred_faces_that_are_not_registered_beat_bicubic(name, tmp_path):
    def crops(role):
        pictures = [picture for picture in ORL().pictures(tmp_path, role) if picture.fold == 0]
        return np.array([ORL().read(picture)[24:88, 14:78] for picture in pictures])

    for scale in (4, 8):
        model = facesr.fit(name, crops("train")[:255], Degradation(scale))
        assert gain(model, crops("validation_probe")[::5]) > 0


def test_a_large_patch_gets_more_copies(train, unseen):
    assert gain(facesr.fit("eigen_patches", train[:250], SHRINK, patch_size=16), unseen) > 0


@pytest.mark.parametrize("scale", [5, 2])
def test_ssr2_beats_bicubic_with_the_quickstarts_faces(scale, train, unseen):
    assert gain(facesr.fit("ssr2", train, Degradation(scale)), unseen) > 1


def test_a_safeguarded_ssr2_takes_the_penalty_that_is_best_for_its_result(train, probes):
    region = np.hypot(*np.indices((67, 67)) - 33) < 30
    model = facesr.fit("ssr2", train, Degradation(8), validation=probes, region=region)

    def error(penalty):
        low = model.task.degradation(probes)
        faces = model.method.but(penalty=penalty).upscale(model.arrays, low, model.task)
        assert not faces[:, ~region].any()
        return np.mean((faces - probes)[:, region] ** 2)

    errors = [error(2.0**power) for power in range(-2, 9)]
    assert 0 < np.argmin(errors) < 10
    assert error(None) == pytest.approx(min(errors))


@pytest.mark.parametrize("name", [*MAIN, "tlcr", "scsr", "kim_kwon", "srcnn", "position_net"])
def test_too_few_faces_are_refused_with_the_number_needed(name):
    task = Task(degradation=SHRINK, shape=(67, 67))
    with pytest.raises(InputError, match=r"at least 20 training faces.* there are 19"):
        METHODS.create(name).check_training(19, task)
    METHODS.create(name, safeguards=False).check_training(19, task)


@pytest.mark.parametrize("name", MAIN)
@pytest.mark.parametrize("conventions", ["released", "jiang"])
def test_published_conventions_have_no_safeguards(name, conventions, train):
    default, plain = (
        facesr.fit(name, train[:9, :24, :24], SHRINK, conventions=conventions, **settings)
        for settings in ({}, {"safeguards": False})
    )
    np.testing.assert_equal(default.arrays, plain.arrays)
    assert not default.method.safeguard_note(9, default.task)


@pytest.mark.parametrize("name", MAIN)
@pytest.mark.parametrize(("count", "scale"), [(24, 4), (278, 4), (278, 1.5), (1203, 1.5)])
def test_there_is_a_note_exactly_when_something_was_done(name, count, scale, train):
    faces = np.resize(train[:, :12, :12], (count, 12, 12))
    default, plain = (
        facesr.fit(name, faces, Degradation(scale), safeguards=each) for each in (True, False)
    )
    low = Degradation(scale)(train[:2, 30:42, 30:42])
    changed = not np.array_equal(default.upscale(low), plain.upscale(low))
    assert bool(default.method.safeguard_note(count, default.task)) == changed
    assert name == "ssr2" or count < 1203 or not changed


def test_the_note_counts_the_atoms(train):
    model = facesr.fit("ne", train[:24], SHRINK)
    note = METHODS.create("ne").safeguard_note(24, model.task)
    assert note.startswith(f"24 training faces topped up to {len(model.arrays['high'])} with")


@given(st.integers(4, 20), st.integers(4, 20), st.floats(1.2, 6), st.floats(0, 1), st.integers(0))
def test_without_noise_a_consistent_face_shrinks_to_its_input(height, width, scale, trust, seed):
    shrink = Degradation(scale, rounded=False)
    truth, guess = np.random.default_rng(seed).uniform(0, 255, (2, 1, height, width))
    consistent = Consistency(shrink.matrix(height), shrink.matrix(width), 1e-12, trust)
    assert_allclose(shrink.shrink(consistent(guess, shrink(truth))), shrink(truth), atol=0.01)
