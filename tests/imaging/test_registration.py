import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from PIL import Image
from skimage.transform import AffineTransform, SimilarityTransform, warp

from facesr import InputError
from facesr.imaging.reading import read_image
from facesr.imaging.registration import TEMPLATE_ANCHORS, crop, register
from facesr.imaging.warping import warp_in_batches


def spots(points, shape, width=2.0):
    """A picture with one blob in each colour plane, at the given (x, y)."""
    y, x = np.indices(shape)
    return np.dstack(
        [250 * np.exp(-((x - a) ** 2 + (y - b) ** 2) / (2 * width**2)) for a, b in points]
    )


def centres(picture):
    y, x = np.indices(picture.shape[:2])
    planes = np.atleast_3d(picture).transpose(2, 0, 1).astype(float)
    return np.array([[np.sum(p * x), np.sum(p * y)] / np.sum(p) for p in planes])


poses = st.builds(
    AffineTransform,
    scale=st.floats(0.7, 2.5),
    rotation=st.floats(-0.6, 0.6),
    shear=st.floats(-0.2, 0.2),
    translation=st.just((110, 110)),
)


@given(poses)
def test_the_eyes_and_mouth_land_on_the_template(pose):
    points = pose(TEMPLATE_ANCHORS)
    face = register(spots(points, (330, 320)), points)
    assert_allclose(centres(face), [[12, 12], [53, 12], [32.5, 53]], atol=0.1)


@given(poses, st.booleans())
def test_a_crop_keeps_the_landmarks_on_their_features(pose, rescale):
    points = pose(TEMPLATE_ANCHORS)
    face, moved = crop(spots(points, (330, 320)), points, 180, rescale)
    assert_allclose(centres(face), moved, atol=0.1)


def test_a_crop_without_rescaling_resamples_nothing():
    picture = np.random.default_rng(0).integers(0, 256, (60, 70), np.uint8)
    points = np.array([[30.3, 25.6], [40.1, 26.2], [35.4, 36.9]])
    face, moved = crop(picture, points, 24, rescale=False)
    x, y = (points - moved)[0].round().astype(int)
    assert np.array_equal(face, picture[y : y + 24, x : x + 24])


@pytest.mark.parametrize("beyond", ["edge", "symmetric"])
def test_a_crop_may_reach_beyond_the_picture(beyond):
    picture = np.random.default_rng(0).integers(0, 256, (90, 20), np.uint8)
    points = np.array([[3.3, 5.6], [13.1, 6.2], [8.4, 16.9]])
    face, moved = crop(picture, points, 64, rescale=False, beyond=beyond)
    x, y = (points - moved)[0].round().astype(int) + 64
    assert np.array_equal(face, np.pad(picture, 64, beyond)[y : y + 64, x : x + 64])


def test_fine_stripes_do_not_alias_when_a_large_face_shrinks():
    stripes = np.tile([0, 255], (400, 200)).astype(np.uint8)
    assert register(stripes, TEMPLATE_ANCHORS * 4.1 + 50).std() < 2


@pytest.mark.parametrize(
    ("points", "cause"),
    [([[10, 10], [30, 10], [50, 10]], "one line"), ([[10, 10], [130, 10], [50, 60]], "outside")],
)
def test_impossible_landmarks_are_refused(points, cause):
    with pytest.raises(InputError, match=cause):
        register(np.zeros((100, 100)), np.array(points, float))


@given(st.integers(0, 1000))
def test_warping_moves_each_landmark_to_its_target(seed):
    rng = np.random.default_rng(seed)
    target = np.stack(np.meshgrid([15.0, 35, 55], [12.0, 30, 48]), axis=-1).reshape(-1, 2)
    sources = target + 10 + rng.uniform(-4, 4, (2, 9, 2))
    y, x = np.indices((80, 90))
    # A face that holds its own coordinates shows where each pixel was read.
    (read,) = warp_in_batches(np.array([x, y], float), sources, target, (60, 70))
    columns, rows = target.astype(int).T
    assert_allclose(read[:, rows, columns], [sources[0, :, 0], sources[1, :, 1]], atol=1e-6)


def test_warping_a_turned_face_is_a_plain_rotation_everywhere():
    rng = np.random.default_rng(0)
    face, target = rng.uniform(0, 255, (120, 120)), rng.uniform(15, 45, (21, 2))
    pose = SimilarityTransform(scale=1.1, rotation=0.3, translation=(35, 10))
    expected = warp(face, pose, output_shape=(60, 64), order=1, mode="edge")
    (warped,) = warp_in_batches(face[None], pose(target)[None], target, (60, 64))
    assert_allclose(warped[0], expected)


def test_pictures_are_read_upright_and_at_eight_bits(tmp_path):
    grey = np.random.default_rng(0).integers(0, 256, (6, 9), np.uint8)
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(grey)).save(tmp_path / "turned.png", exif=exif)
    Image.fromarray(grey.astype(np.uint16) * 257).save(tmp_path / "deep.png")
    assert np.array_equal(read_image(tmp_path / "turned.png"), grey)
    assert np.array_equal(read_image(tmp_path / "deep.png"), grey)


@pytest.mark.parametrize("content", [b"", b"text", b"P5\n9 9\n255\nshort"])
def test_a_damaged_picture_is_named(tmp_path, content):
    (tmp_path / "face.pgm").write_bytes(content)
    with pytest.raises(InputError, match=r"face\.pgm"):
        read_image(tmp_path / "face.pgm")
