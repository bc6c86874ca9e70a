from typing import Any

import numpy as np
from pydantic import Field

from facesr.arrays import Array, Arrays, in_chunks
from facesr.evaluation.recogniser import Recogniser
from facesr.evaluation.texture import BINS, lbp_histograms
from facesr.imaging.colour import grey_levels

GALLERY_AT_A_TIME = 128  # Few enough for their terms to stay in the processor's cache.


class LBP(Recogniser):
    """Ahonen, Hadid and Pietikäinen (2006): chi-square between grids of LBP histograms."""

    title = "LBP"
    colour = False

    radius: int = Field(2, ge=1, le=8, description="of the ring of eight neighbours")
    grid: int = Field(7, ge=1, le=32, description="cells along each side")

    def describe(self, arrays: Arrays, faces: Array, probes: bool) -> Array:
        greys = map(grey_levels, in_chunks(faces, 32))
        return np.vstack([lbp_histograms(grey, self.radius, self.grid) for grey in greys])

    def distances(self, probes: Array, gallery: Array) -> Array:
        return chi_square(probes, gallery)


def chi_square(probes: Array, gallery: Array) -> Array:
    """Return the sum of (a - b)^2 / (a + b) for each pair of rows of whole counts.

    A term is a + b - 4 / (1/a + 1/b), whose last part is zero wherever a is. Probes share few
    distinct counts, so that part is tabulated for each of them, and a sparse product adds it up.
    """
    parts = in_chunks(gallery, GALLERY_AT_A_TIME)
    with np.errstate(divide="ignore"):
        inverses = [np.divide(1, part.T, dtype=float, order="C") for part in parts]
    shared = [np.zeros((len(probes), part.shape[1])) for part in inverses]
    for first in range(0, probes.shape[1], BINS):
        uses, bins, counts = _distinct_counts(probes[:, first : first + BINS])
        for sums, part in zip(shared, inverses, strict=True):
            terms = part[first + bins]
            terms += 1 / counts[:, None]
            sums += uses @ np.divide(4, terms, out=terms)
    totals = (rows.sum(axis=1, dtype=float) for rows in (probes, gallery))
    return np.add.outer(*totals) - np.hstack(shared)


def _distinct_counts(cell: Array) -> tuple[Any, Array, Array]:
    """Return a sparse matrix of which probes have each distinct (bin, count), and those pairs."""
    from scipy.sparse import csr_array

    filled = cell > 0
    keys = (cell.astype(int) * BINS + np.arange(cell.shape[1]))[filled]
    occurs = np.bincount(keys) > 0
    counts, bins = np.divmod(np.flatnonzero(occurs), BINS)
    places, starts = (occurs.cumsum() - 1)[keys], np.r_[0, filled.sum(axis=1).cumsum()]
    return csr_array((np.ones(len(keys)), places, starts), (len(cell), len(bins))), bins, counts
