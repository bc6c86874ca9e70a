"""The grid that a network works on, which frees it from the scale, and crops to learn from."""

from typing import NamedTuple

import numpy as np

from facesr.arrays import Array
from facesr.imaging.resize import Edge, cubic_matrix, resample
from facesr.methods.task import Pairs, Task

# Networks see grey levels as numbers from -1 to 1.
MID_GREY = 127.5
# Whitening does not amplify patterns whose variance is below this share of the strongest's.
WHITENING_FLOOR = 1e-6
WHITENING_FACES = 64  # Whole ones, which have enough patches to learn it from.


class Inputs(NamedTuple):
    """What a network may look at: a small face, and its bicubic interpolation on the grid."""

    low: Array
    smooth: Array


class Crop(NamedTuple):
    """The inputs, what `smooth` lacks of the true face, and which samples are in its region."""

    low: Array
    smooth: Array
    detail: Array
    inside: Array


class FineGrid:
    """`factor` samples to a small pixel: the large face's own pixels, if that is the scale.

    A network says what bicubic interpolation lacks at each sample. One that does not pad is given
    `margin` more samples of the interpolated face on every side.
    """

    def __init__(self, task: Task, factor: int, margin: int = 0) -> None:
        self.task, self.factor, self.margin = task, factor, margin
        self._step = task.degradation.scale / factor
        self._from_small = [
            cubic_matrix(small, task.degradation.to_small(self._places(small, margin)))
            for small in task.low_shape
        ]
        self.to_large = [
            cubic_matrix(small * factor, (np.arange(large) + 0.5) / self._step - 0.5)
            for small, large in zip(task.low_shape, task.shape, strict=True)
        ]

    def _places(self, small: int, margin: int = 0) -> Array:
        """Return where the samples along one axis lie in the large face."""
        return (np.arange(-margin, small * self.factor + margin) + 0.5) * self._step - 0.5

    def from_large(self, edge: Edge) -> list[Array]:
        """Return the matrices that read a large face on the grid, along each axis."""
        return [
            cubic_matrix(large, self._places(small), max(self._step, 1), edge)
            for small, large in zip(self.task.low_shape, self.task.shape, strict=True)
        ]

    def inputs(self, low: Array) -> Inputs:
        """Return a network's view of one (h, w) face."""
        rows, columns = self._from_small
        low = low / MID_GREY - 1
        return Inputs(low, resample(low, rows, columns))

    def face(self, low: Array, detail: Array) -> Array:
        """Return the (H, W) face that a network's answer for `low` stands for."""
        rows, columns = self.to_large
        smooth = self.task.degradation.enlarge(low[None], self.task.shape)[0]
        return smooth + MID_GREY * resample(detail, rows, columns)


class Crops:
    """Draws squares of `side` small pixels, centred in the faces' region as far as they fit.

    Each is cut when it is drawn, so that memory does not grow with the number of faces.
    """

    def __init__(self, training: Pairs, grid: FineGrid, side: int) -> None:
        self._training, self._grid = training, grid
        self._size = np.minimum(side, grid.task.low_shape)
        self._from_large = [matrix.astype(np.float32) for matrix in grid.from_large("mirror")]
        region = np.ones(grid.task.shape) if training.region is None else training.region
        rows, columns = grid.from_large("zero")
        cover = resample(region, rows, columns)
        self._inside = cover >= cover.max() / 2
        self._centres = np.argwhere(self._inside) // grid.factor

    def draw(self, random: np.random.Generator, count: int) -> list[Crop]:
        faces = random.integers(len(self._training), size=count)
        corners = random.choice(self._centres, count) - self._size // 2
        corners = corners.clip(0, self._grid.task.low_shape - self._size)
        return list(map(self._cut, faces, corners))

    def _cut(self, face: int, corner: Array) -> Crop:
        factor, margin = self._grid.factor, self._grid.margin
        pair = self._training[face : face + 1]
        low, smooth = self._grid.inputs(pair.low[0])
        first, last = corner * factor, (corner + self._size) * factor
        down, across = map(slice, first, last)
        rows, columns = self._from_large
        truth = _read(pair.high[0], rows[down], columns[across]) / MID_GREY - 1
        return Crop(
            low=low[tuple(map(slice, corner, corner + self._size))],
            smooth=smooth[tuple(map(slice, first, last + 2 * margin))],
            detail=truth - smooth[margin:, margin:][down, across],
            inside=self._inside[down, across],
        )


def whitening(patches: Array) -> Array:
    """Return the symmetric matrix that makes the pixels of (pixels, n) patches uncorrelated."""
    patches = patches.astype(np.float64)
    variances, patterns = np.linalg.eigh(patches @ patches.T / patches.shape[1])
    return patterns / np.sqrt(variances + WHITENING_FLOOR * max(variances[-1], 1)) @ patterns.T


def _read(face: Array, rows: Array, columns: Array) -> Array:
    """Return `rows @ face @ columns.T`, touching only the part of the face that counts."""
    down, across = (
        slice(used[0], used[-1] + 1)
        for used in (np.flatnonzero(matrix.any(axis=0)) for matrix in (rows, columns))
    )
    return rows[:, down] @ face[down, across].astype(np.float32) @ columns[:, across].T
