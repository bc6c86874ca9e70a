import math
from collections.abc import Iterator

import numpy as np
import scipy
from pydantic import Field

from facesr.arrays import Array, Arrays, as_rows
from facesr.imaging.edge_prior import choose_at_edges
from facesr.imaging.lattice import INPUT, OUTPUT, Lattice
from facesr.imaging.resize import spline_matrix
from facesr.methods.framework.task import Pairs, Task
from facesr.methods.safeguards.base import SafeguardedMethod
from facesr.solvers import kernel_ridge
from facesr.solvers.kernel_ridge import RegressionData
from facesr.solvers.ridge import ridge_map

# Choosing the basis is the slow part, so it sees this share of the patches, and 5x5 pixels of each.
BASIS_SHARE = 0.2
PATCHES_PER_FACE = 250
# The mixing is learnt from this many faces and pixels of each, with this penalty for each pixel.
COMBINING_FACES, COMBINING_PIXELS, COMBINING_RIDGE = 40, 2000, 0.1
# Grey levels added to a patch's contrast, lest rounding noise be taken for a pattern.
FAINT = 1


class KimKwon(SafeguardedMethod):
    """Sparse kernel regression with a natural-image prior (Kim and Kwon, 2010).

    Each patch of the spline interpolation's Laplacian predicts a patch of the missing detail.
    Patches overlap, so a pixel has 25 candidates, which are mixed by their predicted errors.
    At major edges, the prior then chooses among them.
    """

    title = "Kim and Kwon"
    generic = True
    upscale_only = ("softness", "prior", "edge")

    spacing: float = Field(0.6, gt=0, le=4, description="of a patch's samples, in small pixels")
    basis: int = Field(300, ge=1, le=1000, description="basis points of the regression")
    samples: int = Field(200_000, ge=1, le=10**6, description="training patches drawn")
    width: float = Field(2, ge=0.1, description="of the kernel, as a mean squared difference")
    ridge: float = Field(3e-7, ge=0, description="penalty on the regression's roughness")
    steps: int = Field(40, ge=0, le=1000, description="of gradient descent on the basis points")
    softness: float = Field(3, ge=0.01, description="error, in grey levels, that costs a factor e")
    prior: float = Field(1, ge=0, description="weight of the natural-image prior")
    edge: float = Field(6, ge=0, description="mean size of the Laplacian at a major edge")
    seed: int = Field(0, ge=0, description="seed for drawing the training patches")

    def fit(self, training: Pairs, validation: Pairs | None, task: Task) -> Arrays:
        random, lattice = np.random.default_rng(self.seed), self._lattice(task)
        count = math.ceil(BASIS_SHARE * self.samples)
        batches = self._draw(training, task, count, random, thinning=lattice.step)
        order = random.permutation(count)
        examples = RegressionData(*(np.vstack(part)[order] for part in zip(*batches, strict=True)))
        basis = kernel_ridge.pursue_basis(examples, self.basis, self.ridge)
        basis = kernel_ridge.refine_basis(examples, basis, self.ridge, self.steps)
        batches = self._draw(training, task, self.samples, random)
        coefficients = kernel_ridge.fit_coefficients(batches, basis, self.ridge)
        arrays = {"basis": basis, "coefficients": coefficients}
        return arrays | {"combiner": self._fit_combiner(arrays, training, task, random)}

    def upscale(self, arrays: Arrays, low: Array, task: Task) -> Array:
        faces = task.degradation.enlarge(low, task.shape, spline_matrix)
        lattice = self._lattice(task)
        for face in faces:
            details, contrast = self._candidates(arrays, face, lattice)
            votes = lattice.neighbours(details @ arrays["combiner"].T)
            expected = np.sum([vote[..., i] for i, vote in enumerate(votes)], axis=0)
            weights = scipy.special.softmax(
                abs(details - expected[..., None]) / -self.softness, axis=2
            )
            mixed = face + np.einsum("yxi,yxi->yx", weights, details)
            edges = contrast > self.edge
            face[:] = choose_at_edges(mixed, face[..., None] + details, edges, self.prior)
        return faces

    def _lattice(self, task: Task) -> Lattice:
        return Lattice(task.shape, max(round(self.spacing * task.degradation.scale), 1))

    def _normalise(self, bands: Array) -> tuple[Array, Array]:
        """Return band-pass patches as the regression's inputs, and their contrasts as its gains."""
        gains = abs(bands).mean(axis=1, keepdims=True) + FAINT
        return bands / (gains * math.sqrt(self.width * INPUT**2)), gains

    def _draw(
        self,
        training: Pairs,
        task: Task,
        count: int,
        random: np.random.Generator,
        thinning: int = 1,
    ) -> Iterator[RegressionData]:
        """Yield `count` patches, a face at a time, with every `thinning`th row and column."""
        lattice, kept = self._lattice(task), slice(thinning // 2, None, thinning)
        cells = np.unique(np.argwhere(training.inside) // lattice.step, axis=0)
        turns = math.ceil(self.samples / PATCHES_PER_FACE)
        faces = np.resize(random.permutation(len(training)), turns)
        places = np.array_split(random.choice(cells, count), turns)
        for face, drawn in zip(faces.tolist(), places, strict=True):
            smooth, truth = _smooth_and_true(training, face, task)
            rows, columns = drawn.T
            details = lattice.patches(truth - smooth)[rows, columns, kept, kept]
            bands = lattice.bands(smooth)[rows, columns]
            yield RegressionData(*self._normalise(as_rows(bands)), as_rows(details))

    def _candidates(self, arrays: Arrays, smooth: Array, lattice: Lattice) -> tuple[Array, Array]:
        """Return each pixel's candidates for its detail, (H, W, 25), and the contrast around it."""
        inputs, gains = self._normalise(lattice.bands(smooth).reshape(-1, INPUT**2))
        patches = kernel_ridge.responses(inputs, gains, arrays["basis"]) @ arrays["coefficients"]
        return lattice.layers(patches), lattice.to_pixels(gains - FAINT)

    def _fit_combiner(
        self, arrays: Arrays, training: Pairs, task: Task, random: np.random.Generator
    ) -> Array:
        """Regress a pixel's true detail on its own and its neighbours' candidates.

        The paper regresses each candidate's error, which is this one regression less the candidate.
        """
        lattice, pixels = self._lattice(task), np.argwhere(training.inside)
        inputs, outputs = [], []
        for face in random.permutation(len(training))[:COMBINING_FACES]:
            smooth, truth = _smooth_and_true(training, face, task)
            rows, columns = random.permutation(pixels)[:COMBINING_PIXELS].T
            details, _ = self._candidates(arrays, smooth, lattice)
            inputs.append(np.hstack([near[rows, columns] for near in lattice.neighbours(details)]))
            outputs.append((truth - smooth)[rows, columns])
        design, missed = np.vstack(inputs), np.hstack(outputs)
        return ridge_map(design, missed, COMBINING_RIDGE * len(design)).reshape(-1, OUTPUT**2)


def _smooth_and_true(training: Pairs, face: int, task: Task) -> tuple[Array, Array]:
    pair = training[face : face + 1]
    return task.degradation.enlarge(pair.low, task.shape, spline_matrix)[0], pair.high[0]
