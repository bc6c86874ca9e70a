"""The quirks of the code that printed the published tables. docs/departures.md gives their cost."""

import math
from collections.abc import Iterable
from typing import Self

import numpy as np
from pydantic import model_validator

from facesr.arrays import Array, Shape, as_rows, to_levels
from facesr.errors import InputError
from facesr.imaging.degradation import Degradation
from facesr.imaging.patches import Box, PatchGrid
from facesr.imaging.resize import imresize
from facesr.methods.framework.task import Pairs, Task


class ReleasedTask(Task):
    """The geometry of the LM-CSS authors' code, with its faults, which reproduces their tables.

    Faces are resized to a size and not by a factor, patches hang over the far edges, and overlaps
    are rounded and blended two at a time.
    """

    conventions = "released"
    stops_early = True
    as_published = True

    @model_validator(mode="after")
    def _check_kernel(self) -> Self:
        if self.degradation.kernel != "bicubic":
            raise InputError("the released code has only the bicubic kernel")
        return self

    def enlarge(self, low: Array) -> Array:
        """Resizing to a size squeezes a face whose side is no multiple of the scale."""
        return imresize(low, self.shape, rounded=True)

    def interpolate(self, values: Array) -> Array:
        return imresize(values, self.shape)

    def whole_low_faces(self, training: Pairs) -> Array:
        """These are squeezed in the same way, although the probes are not."""
        return imresize(training.high, self.low_shape, rounded=True)

    def grid(self, size: int, overlap: int) -> PatchGrid:
        return _ReleasedGrid(self.degradation, self.shape, size, overlap)


class _ReleasedGrid(PatchGrid):
    """Windows hang over the far edges, where they read zeros, and are blended two at a time."""

    def __init__(self, degradation: Degradation, shape: Shape, size: int, overlap: int) -> None:
        self.overlap = _nearest(overlap * degradation.scale)
        super().__init__(degradation, shape, size, overlap)

    def spans(
        self, degradation: Degradation, small: int, large: int, size: int, overlap: int
    ) -> list[tuple[slice, slice]]:
        side = _nearest(size * degradation.scale)
        stride, large_stride = size - overlap, max(side - self.overlap, 1)
        starts, large_starts = range(0, small, stride), range(0, large, large_stride)
        drift = abs(large_starts[-1] - starts[-1] * degradation.scale)
        if len(starts) != len(large_starts) or drift > 0.5:
            raise InputError(f"the released patch grids drift apart at scale {degradation.scale:g}")
        pairs = zip(starts, large_starts, strict=True)
        return [(slice(i, i + size), slice(j, j + side)) for i, j in pairs]

    def cut(self, images: Array, box: Box) -> Array:
        patches, inside = np.zeros((len(images), *_size(box))), images[:, *box]
        patches[:, : inside.shape[1], : inside.shape[2]] = inside
        return as_rows(patches)

    def stitch(self, patches: Iterable[Array], faces: int) -> Array:
        canvas = np.zeros((faces, *(span.stop for span in self.windows[-1].high)))
        for window, flat in zip(self.windows, patches, strict=True):
            patch = np.floor(flat + 0.5).reshape(faces, *_size(window.high))
            top, left = (self.overlap * (span.start > 0) for span in window.high)
            place = canvas[:, *window.high]
            for seam in (np.s_[:, :, :left], np.s_[:, :top]):
                place[seam] = np.floor((place[seam] + patch[seam]) / 2 + 0.5)
            place[:, top:, left:] = patch[:, top:, left:]
        return to_levels(canvas[:, : self.shape[0], : self.shape[1]])


class JiangTask(Task):
    """The conventions of Jiang's FEI benchmark, which overlook its blur's shift of half a pixel."""

    conventions = "jiang"
    as_published = True

    def interpolate(self, values: Array) -> Array:
        return imresize(values, self.shape, edge="clamp")

    def grid(self, size: int, overlap: int) -> PatchGrid:
        return PatchGrid(Degradation(self.degradation.scale), self.shape, size, overlap)


def _nearest(value: float) -> int:
    return math.floor(value + 0.5)


def _size(box: Box) -> list[int]:
    return [span.stop - span.start for span in box]
