"""Cutting small and large faces into matching patches, and stitching large patches together."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from facesr.arrays import Array, Shape, as_rows
from facesr.imaging.degradation import Degradation

Box = tuple[slice, slice]


@dataclass(frozen=True)
class Window:
    """One position of a patch: the same part of the face in the small picture and in the large.

    Each box is a pair of slices, of rows and of columns.
    """

    low: Box
    high: Box


class PatchGrid:
    """Overlapping windows that cover a face, row by row; the last of a row ends at the edge.

    `shape` is the large face's, (H, W); `size` and `overlap` are in small pixels. `cut` turns
    (n, h, w) or (n, H, W) faces into one window's (n, pixels) patches, and `stitch` averages the
    large patches of all windows into (n, H, W) faces.

    Each large window is the footprint of its small one, so the two never drift apart at a
    fractional scale, where large windows differ in size by a pixel.
    """

    def __init__(
        self, degradation: Degradation, shape: Shape, size: int, overlap: int, offset: int = 0
    ) -> None:
        """All windows but the first of a row or column are moved back by `offset` small pixels."""
        self.shape, self._offset = shape, offset
        self._rows, self._columns = (
            self.spans(degradation, small, large, size, overlap)
            for small, large in zip(degradation.low_shape(shape), shape, strict=True)
        )

    @cached_property
    def windows(self) -> list[Window]:
        return [Window(*zip(*pair, strict=True)) for pair in product(self._rows, self._columns)]

    def spans(
        self, degradation: Degradation, small: int, large: int, size: int, overlap: int
    ) -> list[tuple[slice, slice]]:
        """Return each window's extent along one axis, in the small face and in the large."""

        def boundary(pixel: int) -> int:
            position = math.floor(degradation.origin + (pixel - 0.5) * degradation.scale + 1)
            return 0 if pixel == 0 else large if pixel == small else min(position, large)

        size = min(size, small)
        starts = [*range(-self._offset, small - size, max(size - overlap, 1)), small - size]
        starts = list(dict.fromkeys(max(start, 0) for start in starts))
        return [(slice(i, i + size), slice(boundary(i), boundary(i + size))) for i in starts]

    def cut(self, images: Array, box: Box) -> Array:
        """Return one patch of each image, as rows."""
        return as_rows(images[:, *box].astype(np.float64))

    def stitch(self, patches: Iterable[Array], faces: int) -> Array:
        """Average the (faces, pixels) patches of every window, given in the windows' order."""
        total, layers = np.zeros((faces, *self.shape)), np.zeros(self.shape)
        for window, patch in zip(self.windows, patches, strict=True):
            total[:, *window.high] += patch.reshape(faces, *layers[window.high].shape)
            layers[window.high] += 1
        total /= layers
        return total
