import json
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from PIL import Image
from scipy import ndimage

from facesr import Degradation, InputError
from facesr.imaging.degradation import QuantisedDegradation
from facesr.imaging.patches import PatchGrid
from facesr.imaging.resize import imresize

scales = st.floats(1.1, 9) | st.sampled_from([2, 40 / 15, 4, 5])
shapes = st.tuples(st.integers(4, 70), st.integers(4, 70))
degradations = st.builds(Degradation, scales, kernel=st.sampled_from(["bicubic", "box"]))
degradations |= st.builds(Degradation, st.sampled_from([2, 4, 16]), kernel=st.just("pyramid"))


def noise(*shape):
    return np.random.default_rng(0).uniform(0, 255, shape)


def test_resizing_gives_matlabs_own_output(shared):
    cases = json.loads((shared / "reference/matlab-imresize.json").read_text())
    assert len(cases) == 8
    for case in cases.values():
        resized = imresize(np.array([case["input"]]), np.shape(case["output"]))
        assert_allclose(resized[0], case["output"], atol=1e-9)


@pytest.mark.parametrize("scale", [2, 3, 4])
def test_shrinking_agrees_with_pillow_away_from_the_edges(scale):
    face = noise(60, 48).astype(np.float32)
    pillow = Image.fromarray(face).resize((48 // scale, 60 // scale), Image.Resampling.BICUBIC)
    ours = Degradation(scale, rounded=False)(face[None])[0]
    assert_allclose(ours[2:-2, 2:-2], np.asarray(pillow)[2:-2, 2:-2], atol=1e-3)


def test_the_pyramid_blurs_and_drops_every_other_pixel():
    faces = expected = noise(2, 37, 50)
    for axis in (1, 2, 1, 2):
        expected = ndimage.convolve1d(expected, np.array([1, 4, 6, 4, 1]) / 16, axis)
        expected = expected.take(range(0, expected.shape[axis], 2), axis)
    assert_allclose(Degradation(4, kernel="pyramid", rounded=False)(faces), expected)


@given(degradations)
def test_enlarging_puts_a_ramp_back_where_it_was(degradation):
    side = round(16 * degradation.scale)
    ramp = np.add.outer(np.arange(side), 2 * np.arange(side))[None] / side * 80
    back = degradation.enlarge(degradation.but(rounded=False)(ramp), (side, side))
    middle = np.s_[:, side * 3 // 8 : -side * 3 // 8, side * 3 // 8 : -side * 3 // 8]
    assert_allclose(back[middle], ramp[middle], atol=0.1 * 240 / side)  # A tenth of a pixel.


def test_a_fractional_scale_gives_matlabs_size():
    assert Degradation("40/15")(noise(1, 67, 80)).shape == (1, 26, 30)


def test_the_type_of_the_numbers_does_not_matter():
    faces = noise(2, 30, 20, 3).astype(np.uint8)
    assert np.array_equal(Degradation(3)(faces), Degradation(3)(faces.astype(np.float32)))


@given(degradations, shapes, st.integers(2, 7), st.data())
def test_cutting_and_stitching_give_the_face_back(degradation, shape, size, data):
    grid = PatchGrid(degradation, shape, size, data.draw(st.integers(0, size - 1)))
    faces = noise(2, *shape)
    assert_allclose(grid.stitch((grid.cut(faces, w.high) for w in grid.windows), 2), faces)


@given(scales, st.integers(40, 200))
def test_large_windows_do_not_drift_from_small_ones(scale, length):
    for window in PatchGrid(Degradation(scale), (length, 8), 5, 2).windows:
        assert abs(window.high[0].start - scale * window.low[0].start) <= 0.5 + 1e-9


@pytest.mark.parametrize(
    ("faces", "cause"),
    [
        (noise(20, 20), "face.None"),
        (noise(20, 20, 3), "one RGB face"),
        (noise(2, 20, 20) / 255, "from 0 to 1"),
        (noise(2, 20, 20) * 257, "scale them"),
        (np.full((2, 20, 20), np.nan), "NaN"),
        ([noise(20, 20), noise(20, 21)], "one size"),
    ],
)
def test_unusable_faces_are_refused(faces, cause):
    with pytest.raises(InputError, match=cause):
        Degradation(2)(faces)


@pytest.mark.parametrize("scale", [1, 0, -2, "abc", "1/0", float("nan"), True, 1e9])
def test_impossible_scales_are_refused(scale):
    with pytest.raises(InputError, match="scale"):
        Degradation(scale)


def test_blur_is_a_gaussian_in_small_pixels_before_the_shrinking(train):
    blurred = ndimage.gaussian_filter(train[:2].astype(float), 0.75 * 4, axes=(1, 2))
    plain = Degradation(4, rounded=False)
    assert_allclose(plain.but(blur=0.75)(train[:2]), plain(blurred), atol=1e-6)


def test_noise_has_its_deviation_and_belongs_to_the_face(train):
    noisy = Degradation(2, noise=6)
    low = noisy(train)
    assert np.std(low - Degradation(2, rounded=False)(train)) == pytest.approx(6, rel=0.02)
    assert_allclose(noisy(train[270:272].astype(float)), low[270:272])
    assert abs(np.corrcoef(*(low - Degradation(2)(train))[:2].reshape(2, -1))[0, 1]) < 0.15
    assert (noisy.but(seed=1)(train[:1]) != low[:1]).mean() > 0.8


@pytest.mark.parametrize("colour", [False, True])
def test_jpeg_is_what_saving_the_small_face_gives(colour, train, tmp_path):
    face = np.dstack(train[:3]) if colour else train[0]
    small = Degradation(2)(face[None])[0].astype(np.uint8)
    Image.fromarray(small).save(tmp_path / "small.jpg", quality=40)
    assert_allclose(Degradation(2, jpeg=40)(face[None])[0], Image.open(tmp_path / "small.jpg"))


@given(shapes, st.integers(1, 100))
def test_faces_that_are_compressed_together_do_not_touch_one_another(shape, quality):
    faces, shrink = noise(3, *shape), Degradation(2)
    for ours, small in zip(shrink.but(jpeg=quality)(faces), shrink(faces), strict=True):
        Image.fromarray(small.astype(np.uint8)).save(file := BytesIO(), "JPEG", quality=quality)
        assert np.array_equal(ours, Image.open(file))


def test_more_faces_than_one_jpeg_can_hold_are_compressed():
    faces, degradation = noise(256, 600, 4), Degradation(2, jpeg=50)
    assert np.array_equal(degradation(faces)[-2:], degradation(faces[-2:]))


def test_a_files_table_compresses_as_its_quality_does_on_the_grid_that_is_given(train):
    Image.new("L", (8, 8)).save(file := BytesIO(), "JPEG", quality=30)
    steps, faces = Image.open(file).quantization[0], train[:2, :64, :64]
    by_table = QuantisedDegradation(2, steps=steps)
    assert np.array_equal(by_table(faces), Degradation(2, jpeg=30)(faces))
    small = Degradation(2)(faces)[0, 3:, 6:].astype(np.uint8)
    Image.fromarray(small).save(file := BytesIO(), "JPEG", quality=30)
    moved = by_table.but(corner=(3, 6))(faces)[0]
    assert np.array_equal(moved[3:27, 6:30], np.asarray(Image.open(file))[:24, :24])


@given(degradations, shapes, st.integers(0, 99))
def test_a_mask_hides_just_the_small_pixels_that_it_can_change(degradation, shape, seed):
    random = np.random.default_rng(seed)
    mask = random.random((1, *shape)) < 0.01
    changed = np.abs(degradation.but(rounded=False).shrink(mask * random.random(mask.shape))) > 0
    assert (degradation.hides(mask) == changed).all()
