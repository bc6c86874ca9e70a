"""How a large face becomes a small one, and where the small face's pixels lie in the large."""

import math
from fractions import Fraction
from io import BytesIO
from typing import Annotated, Any, Literal, Self
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image
from pydantic import BeforeValidator, Field, model_validator

from facesr.arrays import Array, Shape, as_faces, chunkwise, in_chunks, to_bytes, to_levels
from facesr.errors import InputError
from facesr.imaging import resize
from facesr.settings import Settings

MOST_NOISE = 128  # Grey levels.
JPEG_BLOCK, JPEG_SIDE = 8, 65_500  # In pixels: the side of a block, and a picture's longest.


def _read_fraction(value: Any) -> Any:
    try:
        return float(Fraction(value)) if isinstance(value, str | Fraction) else value
    except (OverflowError, ValueError, ZeroDivisionError):
        raise InputError(f"'{value}' should be a number, or a fraction such as 40/15") from None


Scale = Annotated[float, Field(gt=1, le=64), BeforeValidator(_read_fraction)]


class Degradation(Settings):
    """Shrinks (n, H, W) or (n, H, W, 3) faces to ceil(H / scale) by ceil(W / scale) when called.

    The kernel `bicubic` is MATLAB's `imresize` by the factor 1 / scale; `pyramid` is SSR2's
    Gaussian pyramid, for powers of two; `box` is that of Jiang's FEI benchmark, a mean over
    `scale` pixels with zeros outside, and then `imresize`. `rounded` results are whole grey levels,
    like a camera's. A face is blurred, shrunk, given noise and compressed, in that order.
    """

    scale: Scale
    kernel: Literal["bicubic", "pyramid", "box"] = "bicubic"
    rounded: bool = True
    blur: float = Field(0, ge=0, le=16, description="a Gaussian's deviation, in small pixels")
    noise: float = Field(
        0, ge=0, le=MOST_NOISE, description="a Gaussian's deviation, in grey levels"
    )
    jpeg: int | None = Field(None, ge=1, le=100, description="quality")
    seed: int = Field(0, ge=0, description="of the noise")

    def __init__(self, scale: float | str | Fraction, **settings: Any) -> None:
        super().__init__(scale=scale, **settings)

    @model_validator(mode="after")
    def _check_scale(self) -> Self:
        if self.kernel == "pyramid" and not math.log2(self.scale).is_integer():
            raise InputError(f"a pyramid shrinks by 2, 4, 8, 16 and so on, not by {self.scale:g}")
        return self

    def __call__(self, faces: ArrayLike) -> Array:
        faces = as_faces(faces, "faces to shrink")
        if faces.shape[2:] == (3,):
            raise InputError(f"{faces.shape} looks like one RGB face; a single face is face[None]")
        return chunkwise(self._capture, faces)

    def _capture(self, faces: Array) -> Array:
        small = self._shrink_with_noise(faces) if self.noise else self.shrink(faces)
        return self._compress(small)

    def _compress(self, small: Array) -> Array:
        return _through_jpeg(small, quality=self.jpeg) if self.jpeg else small

    def _shrink_with_noise(self, faces: Array) -> Array:
        small = self.but(rounded=False).shrink(faces)
        for face, large in zip(small, to_bytes(faces), strict=True):
            # Seeded by the face, so that its noise does not depend on the rest of the batch.
            random = np.random.default_rng([self.seed, crc32(large.tobytes())])
            face += random.normal(0, self.noise, face.shape)
        return to_levels(small) if self.rounded else small.clip(0, 255)

    def shrink(self, faces: Array) -> Array:
        """Blur and shrink, with no noise or compression, and no checks on what users pass."""
        rows, columns = map(self.matrix, faces.shape[1:3])
        return resize.resample(faces, rows, columns, self.rounded)

    def hides(self, masks: Array) -> Array:
        """Return the small pixels that draw, however little, on the True ones of (n, H, W)."""
        rows, columns = (np.abs(self.matrix(length)) for length in masks.shape[1:])
        return resize.resample(masks, rows, columns) > 0

    @property
    def origin(self) -> float:
        """The position of the small face's first pixel, in pixels of the large face."""
        if self.kernel == "pyramid":
            return 0.0
        return (self.scale - 1) / 2 + (self._box.mean() if self.kernel == "box" else 0)

    @property
    def _box(self) -> Array:
        """The offsets that the box averages, which are lopsided if their number is even."""
        return np.arange(round(self.scale)) - (round(self.scale) - 1) // 2

    def to_large(self, points: Array) -> Array:
        """Return where points of the small face lie in the large."""
        return points * self.scale + self.origin

    def to_small(self, points: Array) -> Array:
        return (points - self.origin) / self.scale

    def low_shape(self, shape: Shape) -> Shape:
        rows, columns = (resize.shrunk_length(length, self.scale) for length in shape)
        return rows, columns

    def matrix(self, length: int) -> Array:
        """Return the linear part of the degradation along one axis, (small length, length)."""
        if not self.blur:
            return self._kernel_matrix(length)
        deviation = self.blur * self.scale
        offsets = np.arange(-math.ceil(4 * deviation), math.ceil(4 * deviation) + 1)
        weights, taps = np.exp(-0.5 * (offsets / deviation) ** 2), np.arange(length)[:, None]
        blur = resize.filter_matrix(length, taps + offsets, weights / weights.sum(), "mirror")
        return self._kernel_matrix(length) @ blur

    def _kernel_matrix(self, length: int) -> Array:
        if self.kernel == "pyramid":
            return resize.pyramid_matrix(length, round(math.log2(self.scale)))
        small = resize.shrunk_length(length, self.scale)
        if self.kernel == "box":
            taps = np.arange(length)[:, None] + self._box
            blur = resize.filter_matrix(length, taps, np.array(1 / len(self._box)), "zero")
            return resize.imresize_matrix(length, small, self.scale, "clamp") @ blur
        return resize.imresize_matrix(length, small, self.scale)

    def enlarge(
        self, low: Array, shape: Shape, kernel: resize.Kernel = resize.cubic_matrix
    ) -> Array:
        """Interpolate small faces, on the grid that they were sampled on."""
        rows, columns = self.enlarging_matrices(low.shape[1:3], shape, kernel)
        return resize.resample(low, rows, columns)

    def enlarging_matrices(
        self, low_shape: Shape, shape: Shape, kernel: resize.Kernel = resize.cubic_matrix
    ) -> list[Array]:
        return [
            kernel(small, self.to_small(np.arange(large)))
            for small, large in zip(low_shape, shape, strict=True)
        ]


class QuantisedDegradation(Degradation):
    """A degradation that compresses as one particular JPEG did, and not by a `jpeg` quality."""

    steps: tuple[int, ...] = Field(
        min_length=64, max_length=64, description="the luma's quantisation table, row by row"
    )
    corner: Shape = Field((0, 0), description="the small pixel, (row, column), that starts a block")

    def _compress(self, small: Array) -> Array:
        # A face is part of a larger picture, whose blocks reach beyond it.
        height, width = small.shape[1:3]
        top, left = (-at % JPEG_BLOCK for at in self.corner)
        margins = [
            (0, 0),
            (top, -(top + height) % JPEG_BLOCK),
            (left, -(left + width) % JPEG_BLOCK),
        ]
        padded = np.pad(small, margins + [(0, 0)] * (small.ndim - 3), "symmetric")
        saved = _through_jpeg(padded, qtables=[list(self.steps)])
        return saved[:, top : top + height, left : left + width]


def _through_jpeg(faces: Array, **options: Any) -> Array:
    """Return each face as it would be after saving it as a JPEG, with Pillow's `options`."""
    # Grey blocks are coded independently, so many faces can share one tall picture, which is far
    # quicker. Their last blocks are filled up just as the encoder would do it.
    height, is_grey = faces.shape[1], faces.ndim == 3
    pixels = to_bytes(faces)
    if is_grey:
        pixels = np.pad(pixels, [(0, 0), (0, -height % JPEG_BLOCK), (0, 0)], "edge")
    for some in in_chunks(pixels, max(JPEG_SIDE // pixels.shape[1], 1) if is_grey else 1):
        Image.fromarray(np.concatenate(some)).save(file := BytesIO(), "JPEG", **options)
        some[:] = np.asarray(Image.open(file)).reshape(some.shape)
    return pixels[:, :height].astype(np.float64)
