"""The enlarged picture: its grid, its bicubic background, and faces faded into that."""

import math
from dataclasses import dataclass

import numpy as np
from PIL import Image

from facesr.arrays import Array, Shape, to_bytes
from facesr.enhancing.outline import Outline
from facesr.errors import InputError
from facesr.imaging.degradation import Degradation
from facesr.imaging.patches import Box
from facesr.imaging.resize import cubic_matrix, resample

MAX_OUTPUT_PIXELS, MAX_FACE_PIXELS = 400_000_000, 16_000_000


def check_output_size(pixels: int, scale: float) -> None:
    if pixels * scale**2 > MAX_OUTPUT_PIXELS:
        raise InputError(
            f"enlarged {scale:g} times it would have {pixels * scale**2 / 1e6:,.0f} million "
            f"pixels, and the limit is {MAX_OUTPUT_PIXELS // 10**6}; "
            "choose a smaller scale, or ask for the face alone (--crop-only)"
        )


def check_face_size(shape: Shape, scale: float) -> None:
    if math.prod(shape) * max(math.ceil(scale), 2) ** 2 > MAX_FACE_PIXELS:
        raise InputError(
            f"the face is already {shape[1]} by {shape[0]}, and enlarged {scale:g} times it would "
            f"pass the limit of {MAX_FACE_PIXELS // 10**6} million pixels; choose a smaller scale"
        )


@dataclass(frozen=True)
class Enlargement:
    """The grid of the enlarged picture, `scale` times as fine as the input's, and ways onto it.

    Pixel edges keep their places: x in the input is (x + 0.5) scale - 0.5 in the result. A `box`
    is a pair of slices, of the input's rows and columns.
    """

    scale: float

    def box(self, box: Box) -> Box:
        """Return the large pixels that lie wholly within these small ones."""
        rows, columns = (
            slice(math.ceil(s.start * self.scale - 1e-9), math.floor(s.stop * self.scale + 1e-9))
            for s in box
        )
        return rows, columns

    def positions(self, box: Box) -> list[Array]:
        """Return where the rows and the columns of `self.box(box)` lie in the picture."""
        return [Degradation(self.scale).to_small(np.r_[span]) for span in self.box(box)]

    def bicubic(self, picture: Image.Image, box: Box) -> Image.Image:
        """Pillow's kernel is ours, and its bytes let a picture be far larger than floats would."""
        rows, columns = self.box(box)
        edges = np.array([columns.start, rows.start, columns.stop, rows.stop]) / self.scale
        size = columns.stop - columns.start, rows.stop - rows.start
        within = tuple(np.minimum(edges, picture.size * 2))
        return picture.resize(size, Image.Resampling.BICUBIC, within)

    def place(self, face: Array, box: Box, outline: Outline) -> "Inset":
        """Bring `face`, which shows `box` at any whole multiple, to the result's grid."""
        working = Degradation(len(face) / (box[0].stop - box[0].start))
        positions, width = self.positions(box), max(working.scale / self.scale, 1)
        rows, columns = (
            cubic_matrix(length, working.to_large(at - span.start), width)
            for length, at, span in zip(face.shape, positions, box, strict=False)
        )
        pixels = face if working.scale == self.scale else resample(face[None], rows, columns)[0]
        weights = to_bytes(255 * outline.weights(*positions))
        return Inset(Image.fromarray(to_bytes(pixels)), Image.fromarray(weights))

    def shrunk(self, large: Array, box: Box) -> Array:
        """Return the pixels of `box` that its enlargement gives when it is shrunk again."""
        rows, columns = (
            cubic_matrix(length, (np.r_[small] - at[0]) * self.scale, self.scale)
            for length, small, at in zip(large.shape, box, self.positions(box), strict=False)
        )
        return resample(large[None], rows, columns)[0]


@dataclass(frozen=True, eq=False)
class Inset:
    """An enhanced face on the result's grid, with the opacity that fades it into the background."""

    face: Image.Image
    weights: Image.Image  # Of the face's size: 255 within its outline, and 0 beyond the rim.

    def onto(self, background: Image.Image, corner: tuple[int, int] = (0, 0)) -> None:
        background.paste(self.face, corner, self.weights)
