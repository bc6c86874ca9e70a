"""Squares of the training faces, for a network to learn from."""

from typing import NamedTuple

import numpy as np

from facesr.arrays import Array
from facesr.imaging.resize import resample
from facesr.methods.deep.grid import MID_GREY, FineGrid
from facesr.methods.framework.task import Pairs


class Crop(NamedTuple):
    """One square of a training pair, with grey levels from -1 to 1.

    `low` is (side, side). The rest lie on the `FineGrid`, with side * factor samples each way: the
    interpolated face, with the grid's margin; its residual, which the network should predict; and
    which samples are in the face's region.
    """

    low: Array
    smooth: Array
    detail: Array
    inside: Array


class Crops:
    """Draws squares of `side` small pixels, centred in the faces' region as far as they fit.

    Each is cut when it is drawn, so that memory does not grow with the number of faces.
    """

    def __init__(self, training: Pairs, grid: FineGrid, side: int) -> None:
        self._training, self._grid = training, grid
        self._size = np.minimum(side, grid.task.low_shape)
        self._from_large = [matrix.astype(np.float32) for matrix in grid.from_large("mirror")]
        rows, columns = grid.from_large("zero")
        cover = resample(training.inside, rows, columns)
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


def _read(face: Array, rows: Array, columns: Array) -> Array:
    """Return `rows @ face @ columns.T`, touching only the part of the face that counts."""
    down, across = (
        slice(used[0], used[-1] + 1)
        for used in (np.flatnonzero(matrix.any(axis=0)) for matrix in (rows, columns))
    )
    return rows[:, down] @ face[down, across].astype(np.float32) @ columns[:, across].T
