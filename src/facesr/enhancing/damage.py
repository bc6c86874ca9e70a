"""The noise and compression of a picture: measuring them, and doing the same to training faces."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from facesr.arrays import Array, to_levels
from facesr.imaging.patches import Box
from facesr.imaging.reading import Quantisation

MARGIN = 64  # How far from the centre of a face its picture is measured.
NOISE_FLOOR = 0.5  # Grey levels. No picture was shrunk quite as the training faces are.

_k = np.arange(8)
DCT = np.cos(np.pi * _k[:, None] * (_k + 0.5) / 8) / np.where(_k, 2, 8**0.5)[:, None]
FREQUENCY = np.hypot(_k, _k[:, None])


@dataclass(frozen=True, eq=False)
class Damage:
    noise: float  # The deviation of the luma, in grey levels.
    quantisation: Quantisation | None

    @classmethod
    def measured(
        cls, grey: Array, seen: Array, stated: Quantisation | None, noise: float | None
    ) -> Self:
        """Measure the `seen` pixels of `grey`. `stated` is what its file says of JPEG."""
        if min(grey.shape) < 8:
            return cls(noise or 0, stated)
        blocks = DCT @ (sliding_window_view(grey, (8, 8)) - 128) @ DCT.T
        # Clipping hides both noise and quantisation.
        whole = sliding_window_view(seen & (grey > 2) & (grey < 253), (8, 8)).all(axis=(2, 3))
        found = _quantisation(blocks, whole, stated)
        return cls(_noise(blocks[whole]) if noise is None else noise, found)

    def apply(self, faces: Array) -> Array:
        """Return (n, h, w) faces as the picture's camera and file would have left them."""
        deviation = np.hypot(self.noise, NOISE_FLOOR)
        faces = to_levels(faces + np.random.default_rng(0).normal(0, deviation, faces.shape))
        return faces if self.quantisation is None else _compress(faces, self.quantisation)


def within(quantisation: Quantisation | None, box: Box) -> Quantisation | None:
    """Return the same quantisation, for a part of the picture."""
    if quantisation is None:
        return None
    row, column = ((at - span.start) % 8 for at, span in zip(quantisation.corner, box, strict=True))
    return Quantisation(quantisation.steps, (row, column))


def _compress(faces: Array, quantisation: Quantisation) -> Array:
    count, height, width = faces.shape
    top, left = (-at % 8 for at in quantisation.corner)
    margins = [(0, 0), (top, -(top + height) % 8), (left, -(left + width) % 8)]
    padded = np.pad(faces - 128, margins, "symmetric")
    blocks = padded.reshape(count, -1, 8, padded.shape[2] // 8, 8).swapaxes(2, 3)
    rounded = np.round(DCT @ blocks @ DCT.T / quantisation.steps) * quantisation.steps
    decoded = (DCT.T @ rounded @ DCT).swapaxes(2, 3).reshape(padded.shape)
    return to_levels(decoded[:, top : top + height, left : left + width] + 128)


def _noise(blocks: Array) -> float:
    """Measure fine detail where there is least coarse detail (after Ponomarenko et al., 2007)."""
    coarse = np.sum(blocks[:, (FREQUENCY > 0) & (FREQUENCY < 5)] ** 2, axis=1)
    blocks, coarse = blocks[coarse > 1], coarse[coarse > 1]  # Not borders or captions.
    if len(blocks) < 64:
        return 0
    flattest = blocks[coarse.argsort()[: max(len(blocks) // 20, 16)]]
    return float(np.sqrt(np.median(np.mean(flattest[:, FREQUENCY >= 5] ** 2, axis=1))))


def _quantisation(blocks: Array, whole: Array, stated: Quantisation | None) -> Quantisation | None:
    """Find the traces of a JPEG that was saved again, losslessly or with finer steps.

    On its grid, and nowhere else, many coefficients are zero and the rest are multiples of a step.
    """
    zeros = np.where(whole, np.mean(np.abs(blocks) < 1, axis=(2, 3)), 0)
    grids = [np.s_[row::8, column::8] for row in _k for column in _k]
    shares = np.array([zeros[grid].sum() / max(whole[grid].sum(), 1) for grid in grids])
    best = grids[shares.argmax()]
    corner, aligned = (int(best[0].start), int(best[1].start)), blocks[best][whole[best]]
    if len(aligned) < 6 or shares.max() < np.median(shares) + 0.15:
        return stated
    steps = np.apply_along_axis(_step, 0, aligned)
    if stated is None or stated.corner != corner:
        return Quantisation(steps, corner)
    return Quantisation(
        np.where(steps < 255, np.maximum(steps, stated.steps), stated.steps), corner
    )


def _step(coefficients: Array) -> int:
    """Return the largest step that explains nearly all the coefficients, 255 if they are zero."""
    steps = np.arange(255, 0, -1)[:, None]
    sizes = np.abs(coefficients)
    if not len(sizes := sizes[sizes > 2]):
        return 255
    fits = np.abs(sizes - np.round(sizes / steps) * steps) <= np.minimum(steps / 4, 1.5)
    return int(steps[np.argmax((fits.mean(axis=1) >= 0.8) | (steps[:, 0] == 1)), 0])
