from collections.abc import Callable

import numpy as np
import scipy
from pydantic import Field

from facesr.arrays import Array, Arrays
from facesr.imaging.resize import imresize_matrix, shrunk_length
from facesr.imaging.sliding import SlidingPatches
from facesr.methods.framework.base import Method
from facesr.methods.framework.task import Task
from facesr.solvers.ridge import combine
from facesr.solvers.shrinkage import shrink

SEARCH_RADIUS = 25
# The bases also learn from copies of the face that are smaller by these factors.
REDUCTIONS = 1.25 ** np.array([0, 2, 4, 6])
# A patch's detail is what a blur takes from it. It is smooth if the mean square of that is low.
BLUR, SMOOTH_POWER = 1.4, 2
# Keeps the adaptive threshold finite where similar patches all agree.
SPREAD_FLOOR = 0.3
# The authors take 5 steps of size 7 at scale 3, where the degradation's squared norm is 1/9.
GRADIENT_STEPS, RELATIVE_STEP = 5, 7 / 9


class NCSR(Method):
    """Nonlocally centralised sparse representation (Dong, Zhang, Shi and Li, 2013).

    Gradient steps towards the small face alternate with shrinking each patch towards the mean of
    similar patches, in PCA bases that each round learns anew from the face itself.
    """

    title = "NCSR"

    patch_size: int = Field(9, ge=2, le=16, description="side of a patch in the large face")
    clusters: int = Field(16, ge=1, le=1024, description="most PCA bases")
    neighbours: int = Field(12, ge=2, le=64, description="similar patches in a non-local mean")
    bandwidth: float = Field(75, ge=1e-3, description="squared difference at which weights fade")
    threshold: float = Field(0.35, ge=0, description="shrinkage in the first rounds")
    adaptive_threshold: float = Field(
        1, ge=0, description="shrinkage in the last rounds, for a coefficient of unit spread"
    )
    rounds: int = Field(4, ge=0, le=100, description="rounds with one threshold")
    adaptive_rounds: int = Field(2, ge=0, le=100, description="rounds with adaptive thresholds")
    iterations: int = Field(100, ge=1, le=10_000, description="iterations in a round")
    seed: int = Field(0, ge=0, description="seed of the clustering")

    def upscale(self, arrays: Arrays, low: Array, task: Task) -> Array:
        faces = np.empty((len(low), *task.shape))
        for face, small in zip(faces, low, strict=True):
            face[:] = task.enlarge(small[None])[0]
            descend = gradient_descent(small, task)
            for adaptive in [False] * self.rounds + [True] * self.adaptive_rounds:
                face[:] = self.refine(face, descend, adaptive)
        return faces

    def refine(self, face: Array, descend: Callable[[Array], Array], adaptive: bool) -> Array:
        """Run one round, in which each patch keeps its basis and similar patches."""
        grid = SlidingPatches(face.shape, self.patch_size, stride=max(self.patch_size // 3, 1))
        everywhere = SlidingPatches(face.shape, self.patch_size)
        bases, labels = self.local_bases(face, grid)
        matches, weights = self.similar_patches(face, grid)
        thresholds = np.full((len(grid), len(grid.offsets)), self.threshold)
        if adaptive:
            spread = _spread(everywhere.cut(face), matches, weights, bases, labels)
            thresholds = self.adaptive_threshold / (spread + SPREAD_FLOOR)
        for iteration in range(self.iterations):
            face = descend(face)
            if iteration % 2 == 0:
                means = combine(everywhere.cut(face), matches, weights)
            face = grid.average(shrink(grid.cut(face), means, bases, labels, thresholds))
        return face

    def local_bases(self, face: Array, grid: SlidingPatches) -> tuple[Array, Array]:
        """Return orthonormal bases and each patch's label: 0, the DCT, if it is smooth."""
        bases = [_dct_basis(grid)]
        patches, details = self.examples(face, grid)
        if not len(patches):
            return np.array(bases), np.zeros(len(grid), int)
        starts = np.random.default_rng(self.seed).permutation(len(details))[: self.clusters]
        centres, _ = scipy.cluster.vq.kmeans(details, details[starts], thresh=0.02)
        members, _ = scipy.cluster.vq.vq(details, centres)
        bases += [_pca_basis(patches[members == cluster]) for cluster in range(len(centres))]
        details = grid.cut(_detail(face))
        nearest = scipy.cluster.vq.vq(details, centres)[0].astype(int)
        return np.array(bases), np.where(_smooth(details), 0, 1 + nearest)

    def examples(self, face: Array, grid: SlidingPatches) -> tuple[Array, Array]:
        """Return the textured patches of the face at several sizes, and their detail."""
        patches, details = [], []
        for factor in REDUCTIONS:
            copy = _reduced(face, factor)
            everywhere = SlidingPatches(copy.shape, self.patch_size)
            if len(everywhere.offsets) == len(grid.offsets):
                patches.append(everywhere.cut(copy))
                details.append(everywhere.cut(_detail(copy)))
        textured = ~_smooth(np.vstack(details))
        return np.vstack(patches)[textured], np.vstack(details)[textured]

    def similar_patches(self, face: Array, grid: SlidingPatches) -> tuple[Array, Array]:
        """Return each patch's most similar patches, itself among them, and their weights."""
        matches, distances = grid.similar(face, self.neighbours, SEARCH_RADIUS)
        # The patch itself counts no more than the best of the others, if there are any.
        distances[:, 0] = np.nan_to_num(distances[:, 1], posinf=0)
        return matches, scipy.special.softmax(-distances / self.bandwidth, axis=1)


def gradient_descent(small: Array, task: Task) -> Callable[[Array], Array]:
    """Return the function that takes a face a few steps down ||small - degraded face||^2.

    The step is relative to the degradation's norm, so that no error grows at any scale.
    """
    rows, columns = map(task.degradation.matrix, task.shape)
    step = RELATIVE_STEP / (np.linalg.norm(rows, 2) * np.linalg.norm(columns, 2)) ** 2
    row_gram, column_gram = rows @ rows.T, columns @ columns.T

    def descend(face: Array) -> Array:
        # Every step is the adjoint of a small image, so they are summed at that size.
        error, total = small - rows @ face @ columns.T, np.zeros(small.shape)
        for _ in range(GRADIENT_STEPS):
            total += step * (error - row_gram @ total @ column_gram)
        return face + rows.T @ total @ columns

    return descend


def _reduced(face: Array, factor: float) -> Array:
    rows, columns = (imresize_matrix(n, shrunk_length(n, factor), factor) for n in face.shape)
    return rows @ face @ columns.T


def _detail(face: Array) -> Array:
    return face - scipy.ndimage.gaussian_filter(face, BLUR)


def _smooth(details: Array) -> Array:
    return np.mean(details**2, axis=1) < SMOOTH_POWER


def _dct_basis(grid: SlidingPatches) -> Array:
    return np.kron(
        *(scipy.fft.dct(np.eye(n), axis=0, norm="ortho") for n in (grid.height, grid.width))
    )


def _pca_basis(patches: Array) -> Array:
    """Return all the principal axes, as rows: even those without variance, to be a whole basis."""
    centred = patches - patches.sum(axis=0) / max(len(patches), 1)
    return np.linalg.eigh(centred.T @ centred)[1].T


def _spread(patches: Array, matches: Array, weights: Array, bases: Array, labels: Array) -> Array:
    """Return how far each coefficient strays from its non-local mean among similar patches."""
    means, spread = combine(patches, matches, weights), np.empty((len(labels), bases.shape[1]))
    for label, basis in enumerate(bases):
        members = labels == label
        coefficients = (patches[matches[members]] - means[members, None]) @ basis.T
        spread[members] = np.sqrt(np.mean(coefficients**2, axis=1))
    return spread
