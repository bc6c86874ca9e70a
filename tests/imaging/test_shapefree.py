import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage
from scipy.interpolate import LinearNDInterpolator

from facesr import InputError
from facesr.datasets.orl import ORL
from facesr.imaging.degradation import Degradation
from facesr.imaging.landmarks import anchors, mirrored
from facesr.imaging.shapefree import (
    EYE_DISTANCE,
    SHAPE,
    generic_face,
    region,
    render,
    render_small,
    restore,
)

FACE = generic_face()
MEAN = FACE.landmarks[:, :2]
Y, X = np.indices(SHAPE)
seeds = st.integers(0, 2**32 - 1).map(np.random.default_rng)


def skin(x, y):
    return 100 + 40 * np.cos((x - 112) / 4) + 30 * np.sin(y / 7)


def rms(difference):
    return np.sqrt(np.mean(np.square(difference, dtype=float)))


@pytest.fixture(scope="module")
def people(tmp_path_factory):
    pictures = ORL().pictures(tmp_path_factory.mktemp("no-data"), "gallery")[:12]
    return [(ORL().read(picture), picture.landmarks) for picture in pictures]


def photograph(degrees):
    """Turn the painted generic head before a white wall, and draw it from the back to the front."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    y, x = np.mgrid[0:225, 0:224:0.05]
    depth = ndimage.map_coordinates(FACE.surface[..., 2], [y, x], order=1)
    jaw = np.interp(y, MEAN[:9, 1], MEAN[:9, 0])
    on_head = abs(x - 112) <= 112 - jaw
    seen_x = 200 + cos * (x - 112) + sin * depth
    order = np.argsort((cos * depth - sin * x)[on_head])
    image, where = np.full((225, 1600), 255.0), (y.astype(int), (4 * seen_x).round().astype(int))
    image[tuple(axis[on_head][order] for axis in where)] = skin(x, y)[on_head][order]
    image = image[:, ::4]  # Drawn finer, since the nearest point within a pixel is off its centre.

    landmarks = np.c_[200 + cos * (MEAN[:, 0] - 112) + sin * FACE.landmarks[:, 2], MEAN[:, 1]]
    for point in landmarks[9:17] if degrees > 0 else landmarks[:8]:  # Where a detector puts them.
        point[0] = np.flatnonzero(image[round(point[1])] < 255)[-1 if degrees > 0 else 0]
    return image, landmarks


def test_the_frame_is_symmetric_with_the_eyes_100_apart():
    assert [side % 16 for side in SHAPE] == [1, 1]
    assert np.array_equal(region(), region()[:, ::-1])
    assert mirrored(MEAN, SHAPE[1]) == pytest.approx(MEAN)
    assert np.diff(anchors(MEAN)[:2], axis=0)[0] == pytest.approx([EYE_DISTANCE, 0], abs=0.1)
    assert region()[tuple(MEAN[27:, ::-1].round().astype(int).T)].all()


@settings(max_examples=15)
@given(seeds, st.floats(-np.pi, np.pi), st.floats(0.8, 1.3))
def test_an_affine_picture_of_the_mean_shape_is_undone(rng, angle, zoom):
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    linear = zoom * (np.eye(2) + rng.uniform(-0.1, 0.1, (2, 2))) @ turn
    in_frame = (np.dstack(np.indices((450, 440))[::-1]) - 220) @ np.linalg.inv(linear) + 112
    face = render(skin(*in_frame.transpose(2, 0, 1)), (MEAN - 112) @ linear + 220)
    assert abs(face - skin(X, Y))[region()].max() < 1


@settings(max_examples=15)
@given(seeds)
def test_landmarks_land_on_the_mean_shape(rng):
    landmarks = rng.normal(MEAN, 2)
    sources = FACE.view(landmarks).sources.transpose(2, 0, 1)
    found = [ndimage.map_coordinates(axis, MEAN.T[::-1], order=1) for axis in sources]
    assert abs(np.transpose(found) - landmarks)[17:].max() < 0.25


@pytest.mark.parametrize("degrees", [-40, -20, 10, 30])
def test_a_turned_head_is_turned_back(degrees):
    image, landmarks = photograph(degrees)
    errors = (render(image, landmarks) - skin(X, Y))[region()]
    flat = LinearNDInterpolator(MEAN, landmarks)(X, Y)[region()]
    within = ~np.isnan(flat[:, 0])
    plain = ndimage.map_coordinates(image, flat[within].T[::-1]) - skin(X, Y)[region()][within]
    assert rms(errors) < min(4, rms(plain) / 3)
    assert abs(errors).max() < 30  # The wall is at least 85 brighter than the skin.


def test_the_warp_has_no_creases():
    landmarks = np.random.default_rng(0).normal(MEAN, 1.5)
    # A crease bends all at once, so the bend itself jumps from one pixel to the next.
    ours, plain = (
        np.nansum(np.diff(sources, 3, axis=0)[region()[:-3]] ** 2)
        for sources in (FACE.view(landmarks).sources, LinearNDInterpolator(MEAN, landmarks)(X, Y))
    )
    assert ours < plain / 4


def test_a_mirrored_picture_gives_the_mirrored_face(people):
    for image, landmarks in [*people[:4], photograph(25)]:
        flipped = mirrored(landmarks, image.shape[1])
        faces = render(image, landmarks), render(image[:, ::-1], flipped)[:, ::-1]
        assert abs(np.subtract(*faces, dtype=int)).max() <= 1


def test_the_background_never_shows():
    on_face = np.pad(ndimage.binary_dilation(region(), iterations=4), 20)
    face = render(np.where(on_face, 90, 255).astype(np.uint8), MEAN + 20)
    assert (face == 90).all()


def test_a_large_face_does_not_alias():
    stripes = np.tile(np.uint8([0, 200]), (680, 340))
    assert abs(render(stripes, 3 * MEAN).astype(int) - 100).max() <= 2


def test_colours_are_rendered_and_restored_one_by_one(people):
    image, landmarks = people[0]
    layers = [image, 255 - image, image // 2]
    face = render(np.dstack(layers), landmarks)
    assert np.array_equal(face, np.dstack([render(layer, landmarks) for layer in layers]))
    red = restore(face[..., 0], landmarks, image.shape)[0]
    assert np.array_equal(restore(face, landmarks, image.shape)[0][..., 0], red)


def test_restoring_undoes_rendering(people):
    for image, landmarks in people:
        large, points = ndimage.zoom(image, 3, grid_mode=True, mode="reflect"), 3 * landmarks + 1
        picture, covered = restore(render(large, points), points, large.shape)
        assert covered[tuple(points[27:, ::-1].astype(int).T)].all()
        assert not picture[~covered].any()
        assert rms(picture[covered] - large[covered].astype(int)) < 1.5


def test_restoring_a_turned_head_shows_its_near_surface():
    image, landmarks = photograph(35)
    picture, covered = restore(skin(X, Y), landmarks, image.shape)
    assert covered.sum() > 0.8 * (image < 255).sum()
    assert np.percentile(abs(picture - image)[covered], 95) < 10


def test_closed_lips_leave_no_hole():
    landmarks = MEAN.copy()
    landmarks[[67, 66, 65]] = landmarks[61:64]
    picture, covered = restore(render(skin(X, Y), landmarks), landmarks, SHAPE)
    assert np.array_equal(covered, ndimage.binary_fill_holes(covered))
    assert rms((picture - skin(X, Y))[covered]) < 1


@pytest.mark.parametrize(("scale", "kernel"), [(4, "pyramid"), (16, "pyramid"), (8, "bicubic")])
def test_a_small_picture_is_read_on_the_small_grid_without_blur(scale, kernel):
    degradation = Degradation(scale, kernel=kernel)
    rows, columns = degradation.low_shape(SHAPE)
    picture = np.random.default_rng(0).uniform(0, 255, (rows + 5, columns + 5))
    small = render_small(picture, degradation.to_small(MEAN) + np.array([3, 2]), degradation)
    assert small.shape == (rows, columns)
    middle = np.s_[rows // 4 : -rows // 4, columns // 4 : -columns // 4]
    assert small[middle] == pytest.approx(picture[2:-3, 3:-2][middle], abs=0.01)
    picture[-4:, :5] = 10_000  # Background, beside the chin.
    assert (
        render_small(picture, degradation.to_small(MEAN) + np.array([3, 2]), degradation).max()
        < 300
    )


@pytest.mark.parametrize(
    ("landmarks", "cause"),
    [
        (anchors(MEAN), "needs 68 landmarks"),
        (np.r_[MEAN[:-1], [[np.nan, 0]]], "NaN"),
        (MEAN + 300, "outside the"),
        (np.full((68, 2), 50), "at one point"),
        (MEAN[:, [0, 0]], "on one line"),
        (MEAN[:, ::-1], "make no face"),
        (np.r_[[[1e9, 0]], MEAN[1:]], "make no face"),
        (np.random.default_rng(0).permutation(MEAN), "make no face|on one line"),
    ],
)
def test_bad_landmarks_are_refused(landmarks, cause):
    image = np.zeros(SHAPE, np.uint8)
    with pytest.raises(InputError, match=cause):
        render(image, landmarks)
    with pytest.raises(InputError, match=cause):
        restore(image, landmarks, SHAPE)


@settings(max_examples=15)
@given(seeds)
def test_very_noisy_landmarks_are_still_a_face(rng):
    assert (render(np.full((300, 300), 7, np.uint8), rng.normal(MEAN + 30, 16)) == 7).all()
