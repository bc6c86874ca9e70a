from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps

from facesr.enhancing.corruption import CODEC_NOISE, Corruption
from facesr.imaging.degradation import Degradation
from facesr.imaging.reading import read_photo


@pytest.fixture(scope="module")
def grey(truth):
    return np.asarray(Image.fromarray(truth).convert("L").reduce(2))[:99, :93]


def saved(pixels, codec, **options):
    Image.fromarray(pixels).save(file := BytesIO(), codec, **options)
    return read_photo(Path("face"), file.getvalue())


def measured(pixels, stated=None):
    return Corruption.measured(pixels.astype(float), np.ones(pixels.shape, bool), stated, None)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_training_faces_are_compressed_as_libjpeg_did_the_picture(grey, orientation):
    image = Image.fromarray(grey)
    image.getexif()[0x0112] = orientation
    photo = saved(grey, "JPEG", quality=40, exif=image.getexif())
    upright = np.asarray(ImageOps.exif_transpose(image), float)
    shrink = Degradation(2, rounded=False)
    rows, columns = (np.linalg.pinv(shrink.matrix(2 * length)) for length in upright.shape)
    large = rows @ upright @ columns.T  # Shrinks to exactly the upright picture.
    ours = Corruption(0, photo.quantisation).added_to(shrink)(large[None])[0]
    inner = np.s_[8:-8, 8:-8]
    assert np.abs(ours - photo.pixels)[inner].mean() < np.abs(upright - photo.pixels).mean() / 3


def test_a_jpeg_is_recognised_after_cropping_and_saving_again(grey):
    photo = saved(grey, "JPEG", quality=50)
    for again in (
        saved(photo.pixels[3:, 6:], "PNG"),
        saved(photo.pixels[3:, 6:], "JPEG", quality=100),
    ):
        found = measured(again.pixels, again.quantisation).quantisation
        assert found.corner == (5, 2)
        assert np.abs(found.steps - photo.quantisation.steps)[:3, :3].max() <= 1


def test_a_clean_picture_is_found_clean_and_a_video_frame_is_not(grey):
    assert measured(grey).quantisation is None
    assert measured(grey).noise < 1.5
    assert measured(saved(grey, "WEBP", quality=60).pixels[..., 1]).noise == CODEC_NOISE


@pytest.mark.parametrize("deviation", [3, 10])
def test_noise_is_measured_despite_a_black_border(grey, deviation):
    noisy = (grey + np.random.default_rng(0).normal(0, deviation, grey.shape)).clip(0, 255).round()
    assert measured(np.pad(noisy, 16, constant_values=16)).noise == pytest.approx(
        deviation, rel=0.2
    )
