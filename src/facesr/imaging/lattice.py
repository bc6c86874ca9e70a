"""Kim and Kwon's patches, which keep their number of samples at any scale by spreading them out."""

import math

import numpy as np
import scipy
from numpy.lib.stride_tricks import sliding_window_view

from facesr.arrays import Array, Shape

# The sides of a patch of the band-pass picture and of a patch of detail, in cells.
INPUT, OUTPUT = 7, 5


class Lattice:
    """Square cells of `step` pixels that tile a picture, each at the centre of one patch.

    `shape` is the picture's, (H, W), and `cells` their number of (rows, columns).
    """

    def __init__(self, shape: Shape, step: int) -> None:
        self.shape, self.step = shape, step
        self.cells = tuple(math.ceil(length / step) for length in shape)

    def bands(self, image: Array) -> Array:
        """Return (rows, columns, 7, 7): the Laplacian at the centres of the cells around each."""
        step = self.step
        centres = self._pad(image, INPUT // 2 + 1)[step // 2 :: step, step // 2 :: step]
        return sliding_window_view(scipy.ndimage.laplace(centres)[1:-1, 1:-1], (INPUT, INPUT))

    def patches(self, image: Array) -> Array:
        """Return (rows, columns, 5 step, 5 step): the pixels of the cells around each."""
        windows = sliding_window_view(self._pad(image, OUTPUT // 2), (OUTPUT * self.step,) * 2)
        return windows[:: self.step, :: self.step]

    def layers(self, patches: Array) -> Array:
        """Return (H, W, 25): what each of the patches that cover a pixel has there.

        Where a patch would lie outside the picture, the nearest that covers the pixel stands in.
        """
        indices = []
        for length, cells in zip(self.shape, self.cells, strict=True):
            pixels = np.arange(length)[:, None]
            owners = (pixels // self.step + np.arange(OUTPUT) - OUTPUT // 2).clip(0, cells - 1)
            indices.append((owners, pixels - (owners - OUTPUT // 2) * self.step))
        (rows, down), (columns, across) = indices
        side = OUTPUT * self.step
        vertical, horizontal = (
            (rows * self.cells[1] * side + down) * side,
            columns * side**2 + across,
        )
        return patches.take(vertical[:, None, :, None] + horizontal[:, None]).reshape(
            *self.shape, -1
        )

    def to_pixels(self, values: Array) -> Array:
        """Give every pixel its cell's value."""
        rows, columns = (np.arange(length) // self.step for length in self.shape)
        return values.reshape(self.cells)[np.ix_(rows, columns)]

    def neighbours(self, image: Array) -> list[Array]:
        """Return the nine shifts of an (H, W, k) image by up to one cell."""
        padded = np.pad(image, [(self.step,), (self.step,), (0,)], "edge")
        shifts, (height, width) = (0, self.step, 2 * self.step), self.shape
        return [padded[y : y + height, x : x + width] for y in shifts for x in shifts]

    def _pad(self, image: Array, cells: int) -> Array:
        """Mirror the image out to whole cells, and then by `cells` more."""
        margin = cells * self.step
        return np.pad(image, [(margin, margin + -n % self.step) for n in self.shape], "symmetric")
