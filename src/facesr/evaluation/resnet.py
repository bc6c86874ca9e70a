"""dlib's face ResNet, run with NumPy: dlib's wheels have no BLAS, and are several times slower."""

import re
from collections.abc import Iterator
from functools import reduce
from io import BytesIO
from math import prod
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from facesr.arrays import Array, in_chunks
from facesr.errors import InputError
from facesr.imaging.reading import read_bytes

CHIP = (150, 150)
MEAN_COLOUR = np.array([122.782, 117.001, 104.298], np.float32)
WINDOWS_AT_A_TIME = 500  # Few enough to stay in the processor's cache.
# The channels and stride of each residual block.
BLOCKS = [
    *[(32, 1), (32, 1), (32, 1)],
    *[(64, 2), (64, 1), (64, 1), (64, 1)],
    *[(128, 2), (128, 1), (128, 1)],
    *[(256, 2), (256, 1), (256, 1), (256, 2)],
]


class ResNet:
    """Takes (n, 150, 150, 3) RGB chips to (n, 128) descriptors when called."""

    def __init__(self, weights: Path) -> None:
        tensors = _layer_tensors(read_bytes(weights))
        try:
            self.stem = _Convolution(tensors, 32, size=7, stride=2)
            self.blocks = [
                (_Convolution(tensors, channels, 3, stride), _Convolution(tensors, channels, 3, 1))
                for channels, stride in BLOCKS
            ]
            self.head = next(tensors).reshape(256, 128)
        except (StopIteration, ValueError):
            raise InputError(f"{weights}: damaged, or not dlib's face ResNet") from None

    def __call__(self, chips: Array) -> Array:
        x = self.stem((chips.astype(np.float32) - MEAN_COLOUR) / 256)
        x = np.maximum(reduce(np.maximum, _pools(x, 3)), 0)
        for first, second in self.blocks:
            change = second(np.maximum(first(x), 0))
            if first.stride == 2:
                x = reduce(np.add, _pools(x, 2)) / 4
                # dlib adds tensors of different shapes as if they went on with zeros.
                shape = np.maximum(x.shape, change.shape)
                x, change = (np.pad(t, [(0, n) for n in shape - t.shape]) for t in (x, change))
            x = np.maximum(x + change, 0)
        return x.mean(axis=(1, 2)) @ self.head


class _Convolution:
    """The next convolution among `tensors`, with the affine layer that follows it folded in."""

    def __init__(self, tensors: Iterator[Array], channels: int, size: int, stride: int) -> None:
        filters, bias = np.split(next(tensors), [-channels])
        gain, offset = next(tensors).reshape(2, channels)
        filters = filters.reshape(channels, -1, size, size).transpose(2, 3, 1, 0)
        self.matrix, self.bias = filters.reshape(-1, channels) * gain, bias * gain + offset
        self.size, self.stride = size, stride

    def __call__(self, x: Array) -> Array:
        if self.stride == 1:
            x = np.pad(x, ((0, 0), (1, 1), (1, 1), (0, 0)))
        patches = _windows(x, self.size, self.stride)
        y = np.empty((*patches.shape[:3], len(self.bias)), np.float32)
        size = 1 + WINDOWS_AT_A_TIME // prod(y.shape[1:3])
        for part, out in zip(in_chunks(patches, size), in_chunks(y, size), strict=True):
            rows = part.reshape(-1, len(self.matrix))
            np.matmul(rows, self.matrix, out=out.reshape(len(rows), -1))
            out += self.bias
        return y


def _windows(x: Array, size: int, stride: int) -> Array:
    """View (n, H, W, channels) as (n, rows, columns, size, size, channels)."""
    windows = sliding_window_view(x, (size, size), axis=(1, 2))
    return np.moveaxis(windows[:, ::stride, ::stride], 3, 5)


def _pools(x: Array, size: int) -> list[Array]:
    """Return a view of each member of the windows that lie two apart."""
    windows = _windows(x, size, 2)
    return [windows[:, :, :, i, j] for i, j in np.ndindex(size, size)]


def _layer_tensors(contents: bytes) -> Iterator[Array]:
    """Yield the parameters of the layers that have any, from input to output, flattened."""
    file = BytesIO(contents)

    def integer() -> int:
        """dlib writes a count of bytes, then those bytes."""
        return int.from_bytes(file.read(int.from_bytes(file.read(1))), "little")

    for layer in re.finditer(rb"\x01(?:\x05con_\d|\x07affine_|\x04fc_2)", contents):
        file.seek(layer.end())
        # A tensor starts with its version. Before that, the last layer has its two sizes.
        for _ in range(3 if b"fc" in layer[0] else 1):
            integer()
        yield np.frombuffer(file.read(4 * prod(integer() for _ in range(4))), "<f4")
