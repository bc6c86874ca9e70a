"""The coupled Discriminant Face Descriptor.

Each pixel has a matrix D of differences between neighbouring patches. In each region, and for
each of the two resolutions, filters W and neighbour weights V are learnt such that W'DV tells
people apart whatever the resolution. A face is its histograms of the quantised W'DV,
as square roots, in whitened principal components.
"""

import warnings
from collections.abc import Iterator
from itertools import pairwise, product
from typing import ClassVar

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from pydantic import Field

from facesr.arrays import Array, Arrays, chunkwise, in_chunks
from facesr.errors import InputError
from facesr.evaluation.cosine import cosine_distances, fit_whitening, whiten
from facesr.evaluation.metric import AUC, RANK1
from facesr.evaluation.recogniser import Examples, Recogniser
from facesr.imaging.colour import grey_levels

NEIGHBOURS = [step for step in product((-1, 0, 1), repeat=2) if step != (0, 0)]
SHARP, ENLARGED = 0, 1
ROUNDS = 2
SAMPLES_PER_WORD = 40
CACHED_FACES = 64  # Few enough for their differences to stay in the processor's cache.


class DFD(Recogniser):
    """Lei, Pietikäinen and Li (2014), coupled to match enlarged probes with a sharp gallery."""

    title = "DFD"
    colour = False
    learns = True
    cross_resolution = True
    # Its k-means can turn one pixel's rounding into another codebook.
    measures: ClassVar = {
        "rank1": RANK1._replace(tolerance=0.03),
        "auc": AUC._replace(tolerance=0.015),
    }

    patch: int = Field(3, ge=3, le=7, description="side of the patches that are compared")
    radius: int = Field(3, ge=1, le=16, description="pixels from a patch to its eight neighbours")
    grid: int = Field(7, ge=1, le=16, description="regions along each side")
    filters: int = Field(5, ge=1, le=9, description="columns of W")
    weightings: int = Field(4, ge=1, le=8, description="columns of V")
    ridge: float = Field(1e-3, ge=1e-5, description="as a share of the within-person scatter")
    words: int = Field(64, ge=2, le=1024, description="in each region's codebook")
    components: int = Field(400, ge=1, description="principal components, if the examples allow")
    seed: int = Field(0, ge=0)

    def fit(self, examples: Examples) -> Arrays:
        if examples.enlarged is None or examples.enlarged.shape != examples.faces.shape:
            raise InputError("DFD needs an enlarged version of each face that it learns from")
        if len(np.unique(examples.subjects)) < 2:
            raise InputError("DFD needs the faces of at least two people to learn from")
        rng = np.random.default_rng(self.seed)
        projections, codebooks, counts = [], [], []
        for pair in zip(*map(self.differences, (examples.faces, examples.enlarged)), strict=True):
            within, between = scatters(pair[SHARP], pair[ENLARGED], examples.subjects)
            projection = self.discriminants(within, between)
            patterns = np.concatenate([pair[side] @ projection[side] for side in (SHARP, ENLARGED)])
            projections.append(projection)
            codebooks.append(_codebook(patterns, self.words, rng))
            counts.append(_count_words(patterns, codebooks[-1]))
        arrays = {"projections": np.array(projections), "codebooks": np.array(codebooks)}
        return arrays | fit_whitening(np.sqrt(np.hstack(counts)), self.components)

    def describe(self, arrays: Arrays, faces: Array, probes: bool) -> Array:
        projections = arrays["projections"][:, ENLARGED if probes else SHARP]

        def described(some: Array) -> Array:
            regions = zip(self.differences(some), projections, arrays["codebooks"], strict=True)
            counts = [_count_words(d @ project, codebook) for d, project, codebook in regions]
            return whiten(arrays, np.sqrt(np.hstack(counts)))

        return chunkwise(described, faces, CACHED_FACES)

    def distances(self, probes: Array, gallery: Array) -> Array:
        return cosine_distances(probes, gallery)

    def differences(self, faces: Array) -> Iterator[Array]:
        """Yield each region's flattened matrices D, as (faces, pixels, patch pixels * 8)."""
        if min(faces.shape[1:3]) < self.grid:
            raise InputError(f"grid={self.grid} is too fine for faces of {faces.shape[1:3]} pixels")
        height, width = faces.shape[1:3]
        rim = self.radius + self.patch // 2
        grey = np.pad(
            grey_levels(faces).astype(np.float32), ((0, 0), (rim, rim), (rim, rim)), "edge"
        )
        around = sliding_window_view(grey, (2 * self.radius + 1,) * 2, axis=(1, 2))
        down, right = self.radius * (np.transpose(NEIGHBOURS) + 1)
        edges = (np.arange(self.grid + 1) * length // self.grid for length in (height, width))
        for (top, bottom), (left, far) in product(*map(pairwise, edges)):
            region = around[:, top : bottom + self.patch - 1, left : far + self.patch - 1]
            steps = region[..., down, right] - region[..., self.radius, self.radius, None]
            patches = sliding_window_view(
                np.ascontiguousarray(steps), (self.patch, self.patch, 8), axis=(1, 2, 3)
            )
            yield patches.reshape(len(faces), (bottom - top) * (far - left), self.patch**2 * 8)

    def discriminants(self, within: Array, between: Array) -> Array:
        """Return, for each resolution, the matrix that takes a flattened D to a flattened W'DV."""
        # Axes: (resolution, patch pixel, neighbour), twice.
        both = np.reshape([within, between], (2, *(2, self.patch**2, 8) * 2))
        v = np.array([np.eye(8)] * 2)
        for _ in range(ROUNDS):
            w = self._leading(
                np.einsum("sapmbqn,amk,bnk->sapbq", both, v, v, optimize=True), self.filters
            )
            v = self._leading(
                np.einsum("sapmbqn,apk,bqk->sambn", both, w, w, optimize=True), self.weightings
            )
        return np.array([np.kron(*side) for side in zip(w, v, strict=True)], np.float32)

    def _leading(self, both: Array, count: int) -> Array:
        """Return the (2, size, count) directions with the most between for their within scatter."""
        from scipy.linalg import eigh

        size = both.shape[2]
        within, between = both.reshape(2, 2 * size, 2 * size)
        # Enlarged faces are so smooth that their scatter is all but singular.
        ridge = self.ridge * (within.diagonal().mean() or 1)
        _, vectors = eigh(between, within + ridge * np.eye(2 * size))
        return vectors[:, ::-1][:, :count].reshape(2, size, count)


def scatters(sharp: Array, enlarged: Array, subjects: Array) -> tuple[Array, Array]:
    """Return the within- and between-person scatter of (faces, pixels, d) vectors, pixel by pixel.

    A sharp x stands as [x, 0] and an enlarged one as [0, x], so that one discriminant holds a
    projection for each resolution, and a person with a single picture still has two samples.
    """
    from scipy import linalg, sparse

    _, person, pictures = np.unique(subjects, return_inverse=True, return_counts=True)
    weights = (2 * pictures[person]) ** -0.5
    members = sparse.csr_array((weights, (person, np.arange(len(person)))), dtype=np.float32)
    pairs = np.concatenate([sharp, enlarged], axis=2)
    of_people = _gram((members @ pairs.reshape(len(pairs), -1)).reshape(-1, pairs.shape[2]))
    of_everyone = _gram(pairs.sum(axis=0)) / (2 * len(pairs))
    return linalg.block_diag(_gram(sharp), _gram(enlarged)) - of_people, of_people - of_everyone


def _gram(vectors: Array) -> Array:
    rows = vectors.reshape(-1, vectors.shape[-1])
    return (rows.T @ rows).astype(np.float64)


def _codebook(patterns: Array, words: int, rng: np.random.Generator) -> Array:
    """Return the k-means centres of a sample of the patterns."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    sample = rng.choice(patterns.reshape(-1, patterns.shape[-1]), SAMPLES_PER_WORD * words)
    kmeans = KMeans(words, init="random", n_init=1, max_iter=15, random_state=rng.integers(2**31))
    # With few examples some words are the same, which does no harm.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return kmeans.fit(sample).cluster_centers_


def _count_words(patterns: Array, codebook: Array) -> Array:
    """Return how many of each face's (faces, pixels, d) patterns are nearest to each word."""
    words, offsets = np.ascontiguousarray(codebook.T), np.sum(codebook**2, axis=1) / 2
    offsets, nearest = np.tile(offsets, (patterns.shape[1], 1)), []
    for chunk in in_chunks(patterns, 8):  # Few enough to stay in the processor's cache.
        closeness = chunk @ words
        closeness -= offsets
        nearest.append(closeness.argmax(axis=2))
    places = np.vstack(nearest) + len(codebook) * np.arange(len(patterns))[:, None]
    counts = np.bincount(places.ravel(), minlength=len(patterns) * len(codebook))
    return counts.reshape(len(patterns), -1).astype(np.float32)
