"""The one image reader: any picture, upright, as 8-bit grey or sRGB."""

import re
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from facesr.arrays import Array, Shape
from facesr.errors import InputError, about
from facesr.imaging.profiles import colours_in_srgb, greys_in_srgb

MAX_PIXELS = 150_000_000
# For each EXIF orientation: whether the axes are swapped, and then the step along rows and columns.
TURNS = {2: (0, 1, -1), 3: (0, -1, -1), 4: (0, -1, 1), 5: (1, 1, 1)}
TURNS |= {6: (1, 1, -1), 7: (1, -1, -1), 8: (1, -1, 1)}
# A picture that reaches less than this share of white may well be on a scale of fewer bits.
DIMMEST = 1 / 16
TAG = ExifTags.Base


@dataclass(frozen=True, eq=False)
class Quantisation:
    """How JPEG rounded the luma of the upright picture."""

    steps: Array  # (8, 8), for each vertical and horizontal frequency.
    corner: Shape  # The row and column at which some block starts.


@dataclass(frozen=True, eq=False)
class Photo:
    """An upright picture in sRGB, with what its file tells beyond the colours."""

    pixels: Array  # (H, W) or (H, W, 3) bytes, white where the picture is transparent.
    opacity: Array | None = None  # (H, W) bytes, if any of it is transparent.
    quantisation: Quantisation | None = None


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def read_image(path: Path, content: bytes | None = None) -> Array:
    """Return the picture upright, as (H, W) or (H, W, 3) bytes.

    `content` stands in for the file's bytes, for datasets that must unpack or mend them first.
    """
    return read_photo(path, content).pixels


def read_photo(path: Path, content: bytes | None = None, frame: int | None = None) -> Photo:
    """The same, with what else the file tells. `frame`, from 0, picks one of several pictures."""
    with _opened(path, content, frame) as image:
        pixels, opacity = _decode(image)
        # Asked after decoding, because Pillow turns a TIFF itself and then drops the tag.
        swap, down, across = _turn(image)
        steps = _luma_steps(image)

    def upright(plane: Array) -> Array:
        return np.ascontiguousarray((plane.swapaxes(0, 1) if swap else plane)[::down, ::across])

    pixels = upright(pixels)
    corner = len(pixels) * (down < 0) % 8, pixels.shape[1] * (across < 0) % 8
    return Photo(
        pixels,
        None if opacity is None else upright(opacity),
        None if steps is None else Quantisation(steps.T if swap else steps, corner),
    )


def decode_image(image: Image.Image) -> Photo:
    """Return a Pillow image in the colours that its file would be read in, but not turned."""
    try:
        return Photo(*_decode(image))
    except OSError as error:  # Pillow reads the pixels only now.
        raise InputError(f"the image cannot be decoded ({error})") from error


def count_pixels(path: Path, frame: int | None = None) -> int:
    """Return the picture's size from its header alone."""
    with _opened(path, None, frame) as image:
        return image.width * image.height


@contextmanager
def _opened(path: Path, content: bytes | None, frame: int | None) -> Iterator[Image.Image]:
    too_large = f"over the limit of {MAX_PIXELS // 10**6} million pixels; crop it first"
    with about(path), warnings.catch_warnings():
        # Pillow warns of its own, lower limit and of damaged metadata, which spoil no pixel.
        warnings.simplefilter("ignore")
        try:
            with path.open("rb") if content is None else BytesIO(content) as file:
                image = Image.open(file)
                if image.format in ("EPS", "WMF"):  # Drawings, which other programs must render.
                    raise UnidentifiedImageError
                _seek(image, frame)
                if image.width * image.height > MAX_PIXELS:
                    raise InputError(f"{image.width} by {image.height} is {too_large}")
                yield image
        except InputError:
            raise
        except Image.DecompressionBombError:
            raise InputError(too_large) from None
        except UnidentifiedImageError:
            raise InputError(
                "empty, or not a picture of a kind that facesr reads, such as PNG, JPEG or TIFF"
            ) from None
        except Exception as error:  # Pillow's many decoders raise almost anything on damage.
            cause = getattr(error, "strerror", None) or f"cannot be decoded ({error})"
            raise InputError(cause) from error


def _seek(image: Image.Image, frame: int | None) -> None:
    # The further pictures in a camera's JPEG are previews, and those in a PSD are layers.
    count = 1 if image.format in ("MPO", "PSD") else getattr(image, "n_frames", 1)
    if count == 1 and not frame:
        return
    frames = []
    for number in range(count):
        if image.format == "TIFF":
            image.seek(number)
        if not (number and _tags(image).get(TAG.NewSubfileType, 0) & 1):  # Not a thumbnail.
            frames.append(number)
    if frame is None and len(frames) > 1:
        raise InputError(f"holds {len(frames)} frames; save one alone, or give enhance a --frame")
    if (frame or 0) >= len(frames):
        raise InputError(f"has no frame {frame}; the last is {len(frames) - 1}")
    image.seek(frames[frame or 0])


def _tags(image: Image.Image) -> Any:
    return getattr(image, "tag_v2", {})


def _turn(image: Image.Image) -> tuple[int, int, int]:
    with suppress(SyntaxError, struct.error):  # Viewers, too, show a picture with damaged EXIF.
        return TURNS.get(image.getexif().get(TAG.Orientation, 1), (0, 1, 1))
    return 0, 1, 1


def _luma_steps(image: Image.Image) -> Array | None:
    tables = getattr(image, "quantization", None)
    if not tables or image.mode == "CMYK":
        return None
    return np.reshape(tables[min(tables)], (8, 8))


def _decode(image: Image.Image) -> tuple[Array, Array | None]:
    if image.mode[0] in "IF":  # Pillow's own conversion clips these.
        return _deep_grey(image), None
    high_bytes = re.search(r";16[BLN]", str(getattr(image, "tile", "")))
    image.load()
    pixels = _in_srgb(image)
    if high_bytes:  # Of 16-bit colour, Pillow keeps the high bytes.
        _white(256 * float(pixels.max()), [65535])
    if not image.has_transparency_data:
        return pixels, None
    opacity = np.asarray(image.convert("RGBA").getchannel("A"))
    if opacity.min() == 255 or not opacity.any():  # Some programs leave an unused channel at 0.
        return pixels, None
    colours = Image.fromarray(pixels)
    paper = Image.new(colours.mode, colours.size, "white")
    return np.asarray(Image.composite(colours, paper, Image.fromarray(opacity))), opacity


def _in_srgb(image: Image.Image) -> Array:
    if image.mode in ("1", "L", "LA"):
        return greys_in_srgb(np.asarray(image.convert("L")), image)
    return np.asarray(colours_in_srgb(image))


def _deep_grey(image: Image.Image) -> Array:
    """Scale more than 8 bits to 8. Pillow has already stretched a PGM's own maximum to 65535."""
    values, tags = np.asarray(image), _tags(image)
    wide = image.mode == "I" and image.format not in ("PPM", "PNG")
    bits = tags.get(TAG.BitsPerSample, (32 if wide else 16,))[0]
    signed = tags.get(TAG.SampleFormat, (1,))[0] == 2
    if bits == 32 and image.mode == "I" and tags and not signed:
        values = values.view(np.uint32)
    if not np.isfinite(values).all():
        raise InputError("holds NaN or infinite values")
    # Nobody fills floats, and few fill 32 bits: there the values have to show their own scale.
    full = 2 ** (bits - signed) - 1
    scales = [1, 255, 65535] if image.mode == "F" else [255, 65535, full] if bits > 16 else [full]
    white = _white(float(values.max()), scales)
    if values.min() < -DIMMEST * white:
        raise InputError(f"has values down to {values.min():g}, so what is black is unclear")
    levels = values * (255 / white)
    inverted = tags.get(TAG.PhotometricInterpretation) == 0
    return greys_in_srgb(255 - levels if inverted else levels, image)


def _white(brightest: float, scales: list[int]) -> int:
    """Return the scale that the values are on, allowing for the overshoot of a filter."""
    for white in scales:
        if brightest == 0 or DIMMEST * white < brightest <= 1.25 * white:
            return white
    raise InputError(
        f"its values reach {brightest:g}, so it is unclear whether white is "
        f"{' or '.join(map(str, scales))} or, as with 10 or 12 bits, something else; "
        "export it with 8 bits, or stretched to 16"
    )
