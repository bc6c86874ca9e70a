"""The noise and compression of a picture: measuring them, so that training faces get the same."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from facesr.arrays import Array, Shape, unit_length
from facesr.imaging.degradation import MOST_NOISE, Degradation, QuantisedDegradation
from facesr.imaging.patches import Box
from facesr.imaging.reading import Quantisation

MARGIN = 64  # How far from the centre of a face its picture is measured.
NOISE_FLOOR = 0.5  # Grey levels. No picture was shrunk quite as the training faces are.
# Stands in for errors that cannot be measured, such as a video codec's or smeared noise.
CODEC_NOISE = 3.0
FADING = 5  # Detail has at least this much more power at middle frequencies than at the top.
FREQUENCY = np.hypot(*np.indices((8, 8)))


@dataclass(frozen=True, eq=False)
class Corruption:
    """What a camera and a file have done to a picture, beyond making it small."""

    noise: float  # The deviation of the luma, in grey levels.
    quantisation: Quantisation | None  # If it has been a JPEG.

    @classmethod
    def measured(
        cls, grey: Array, seen: Array, stated: Quantisation | None, noise: float | None
    ) -> Self:
        """Measure the (h, w) luma `grey`, where `seen` is True.

        `stated` is what its file says of JPEG, and `noise` what the user says, if anything.
        """
        if min(grey.shape) < 8:
            return cls(noise or 0, stated)
        usable = seen & (grey > 2) & (grey < 253)  # Clipping hides both noise and quantisation.
        blocks = BlockSpectra(grey, usable, 8)
        quantisation = _quantisation(blocks, stated)
        if noise is None:
            noise = _noise(blocks.spectra[blocks.whole])
            if quantisation is None and BlockSpectra(grey, usable, 4).grid(0.08):
                noise = max(noise, CODEC_NOISE)
        return cls(noise, quantisation)

    def added_to(self, clean: Degradation) -> Degradation:
        """Return the degradation that shrinks as `clean` does, and corrupts as the picture is."""
        settings = clean.plain() | {"noise": min(math.hypot(self.noise, NOISE_FLOOR), MOST_NOISE)}
        if self.quantisation is None:
            return Degradation(**settings)
        steps, corner = self.quantisation.steps.ravel().tolist(), self.quantisation.corner
        return QuantisedDegradation(**settings, steps=steps, corner=corner)


class BlockSpectra:
    """The cosine transform of every square block of a picture, whatever pixel it starts at.

    `spectra` is (rows, columns, side, side). `whole`, (rows, columns), is True for the blocks all
    of whose pixels are `usable`.
    """

    def __init__(self, grey: Array, usable: Array, side: int) -> None:
        self.spectra = _dct(side) @ (sliding_window_view(grey, (side, side)) - 128) @ _dct(side).T
        self.whole = np.asarray(sliding_window_view(usable, (side, side)).all(axis=(2, 3)))

    def grid(self, margin: float) -> Shape | None:
        """Return where a codec's blocks start: there, `margin` more of the spectrum is zero."""
        side, zeros = self.spectra.shape[2], np.mean(np.abs(self.spectra) < 1, axis=(2, 3))
        grids = [np.s_[row::side, column::side] for row, column in np.ndindex(side, side)]
        found = [zeros[grid][self.whole[grid]] for grid in grids]
        if min(map(len, found)) < 6:
            return None
        shares = [each.mean() for each in found]
        best = int(np.argmax(shares))
        return divmod(best, side) if shares[best] > np.median(shares) + margin else None


def within(quantisation: Quantisation | None, box: Box) -> Quantisation | None:
    """Return the same quantisation, for a part of the picture."""
    if quantisation is None:
        return None
    row, column = ((at - span.start) % 8 for at, span in zip(quantisation.corner, box, strict=True))
    return Quantisation(quantisation.steps, (row, column))


def _dct(side: int) -> Array:
    k = np.arange(side)
    waves = np.cos(np.pi * k[:, None] * (k + 0.5) / side)
    return unit_length(waves)


def _noise(blocks: Array) -> float:
    """Measure fine detail where there is least coarse detail."""
    coarse = np.sum(blocks[:, (FREQUENCY > 0) & (FREQUENCY < 5)] ** 2, axis=1)
    blocks, coarse = blocks[coarse > 1], coarse[coarse > 1]  # Not borders or captions.
    if len(blocks) < 64:
        return 0
    order = coarse.argsort()

    def power(share: float, band: Array) -> float:
        flattest = blocks[order[: max(int(share * len(blocks)), 16)]]
        return float(np.median(np.mean(flattest[:, band] ** 2, axis=1)))

    # A tight crop has no flat part. There, noise is told from detail by not fading with frequency.
    middle, top = power(0.25, (FREQUENCY >= 5) & (FREQUENCY < 7)), power(0.25, FREQUENCY >= 7.5)
    white = min((FADING * top - middle) / (FADING - 1), top)
    return math.sqrt(max(white, min(power(0.05, FREQUENCY >= 5), CODEC_NOISE**2)))


def _quantisation(blocks: BlockSpectra, stated: Quantisation | None) -> Quantisation | None:
    """Find the traces of a JPEG that was saved again, losslessly or with finer steps."""
    if (corner := blocks.grid(0.15)) is None:
        return stated
    grid = np.s_[corner[0] :: 8, corner[1] :: 8]
    steps = np.apply_along_axis(_step, 0, blocks.spectra[grid][blocks.whole[grid]])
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
