"""Densely overlapping patches of one image, and which of them look alike."""

from functools import cached_property

import numpy as np

from facesr.arrays import Array, Shape, as_rows
from facesr.kernels import jit, kernel


class SlidingPatches:
    """Square patches `stride` apart, row by row; the last of a row or column ends at the edge.

    `cut` turns an image of `shape`, (H, W), into (patches, pixels) rows, and `average` turns such
    rows back into an image. Patches are no larger than the image, and leave no pixel out.
    """

    def __init__(self, shape: Shape, size: int, stride: int = 1) -> None:
        self.shape = shape
        self.height, self.width = (min(size, length) for length in shape)
        tops, lefts = (
            np.r_[0 : length - side : min(stride, side), length - side]
            for length, side in zip(shape, (self.height, self.width), strict=True)
        )
        # Pixels are numbered as in the flattened image.
        self.corners = np.add.outer(tops * shape[1], lefts).ravel()
        self.offsets = np.add.outer(np.arange(self.height) * shape[1], range(self.width)).ravel()

    def __len__(self) -> int:
        return len(self.corners)

    def cut(self, image: Array, chosen: slice | Array | None = None) -> Array:
        """Return the `chosen` patches, or all, as rows; any channels are interleaved."""
        pixels = (
            self._pixels if chosen is None else np.add.outer(self.corners[chosen], self.offsets)
        )
        return as_rows(image.reshape(-1, *image.shape[2:]).take(pixels, axis=0))

    def average(self, patches: Array) -> Array:
        """Return the image in which each pixel is the mean of the patches that cover it."""
        total = np.bincount(self._pixels.ravel(), patches.ravel())
        return (total / self._layers).reshape(self.shape)

    def similar(self, image: Array, count: int, radius: int) -> tuple[Array, Array]:
        """Return each patch's `count` best matches, best first, and their mean squared differences.

        A match lies at most `radius` away along each axis, and is numbered as at stride 1. If there
        are too few, the differences of the rest are infinite.
        """
        image = np.require(image, np.float64, ["C", "W"])
        return _similar(image, self.corners, self.height, self.width, count, radius)

    @cached_property
    def _pixels(self) -> Array:
        return np.add.outer(self.corners, self.offsets)

    @cached_property
    def _layers(self) -> Array:
        return np.bincount(self._pixels.ravel())


@kernel(fastmath={"contract"})
def _similar(
    image: Array, corners: Array, height: int, width: int, count: int, radius: int
) -> tuple[Array, Array]:
    rows, columns = image.shape[0] - height + 1, image.shape[1] - width + 1
    matches = np.zeros((len(corners), count), np.int64)
    distances = np.full((len(corners), count), np.inf)
    for patch, corner in enumerate(corners):
        top, left = divmod(corner, image.shape[1])
        first, last = max(left - radius, 0), min(left + radius + 1, columns)
        totals = np.empty(last - first)
        for row in range(max(top - radius, 0), min(top + radius + 1, rows)):
            totals[:] = 0  # A whole row of candidates at once, which vectorises.
            for y in range(height):
                for x in range(width):
                    pixel, others = image[top + y, left + x], image[row + y, first + x :]
                    for i in range(len(totals)):
                        totals[i] += (others[i] - pixel) ** 2
            for i, total in enumerate(totals):
                if total < distances[patch, -1]:
                    _insert(distances[patch], matches[patch], total, row * columns + first + i)
    return matches, distances / (height * width)


@jit()
def _insert(distances: Array, matches: Array, distance: float, match: int) -> None:
    """Put a match in its place in a sorted list, whose last entry drops out."""
    place = len(distances) - 1
    while place and distances[place - 1] > distance:
        distances[place], matches[place] = distances[place - 1], matches[place - 1]
        place -= 1
    distances[place], matches[place] = distance, match
