import math

import numpy as np
import scipy
from pydantic import Field

from facesr.arrays import Array, Arrays, as_rows
from facesr.imaging.resize import resample
from facesr.methods.framework.task import Pairs, Task
from facesr.methods.parts.back_projection import back_project
from facesr.methods.parts.patch_coding import PatchCoding
from facesr.solvers.nmf import non_negative_codes, non_negative_parts

# One face in this many is kept out of a first factorisation, to teach the patch coding.
HELD_OUT, MOST_HELD_OUT = 8, 200


class Yang(PatchCoding):
    """Face hallucination via sparse coding (Yang, Wright, Huang and Ma, 2010).

    The non-negative mix c of parts U that minimises ||D U c - y||^2 + smoothness ||L U c / s||^2,
    where D shrinks by s and L is the Laplacian, gives a smooth face. Patch coding sharpens it.
    """

    title = "Yang"
    upscale_only = (*PatchCoding.upscale_only, "back_projections")

    parts: int = Field(200, ge=1, le=1024, description="non-negative parts of a face")
    rounds: int = Field(40, ge=1, le=1000, description="rounds of the factorisation")
    smoothness: float = Field(1.5, ge=0, description="penalty on the smooth face's Laplacian")
    patch_size: float = Field(2, ge=1, le=16, description="side of a patch in the small face")
    stride: float = Field(0.75, gt=0, le=16, description="step between patches in the small face")
    samples: int = Field(50_000, ge=1, description="training patches drawn")
    sparsity: float = Field(0.05, ge=1e-3, lt=1, description="L1 penalty in upscaling")
    contrast: float = Field(1, gt=0, le=4, description="a patch's contrast over its estimate's")
    back_projections: int = Field(20, ge=0, le=1000, description="steps of back-projection")

    def fit(self, training: Pairs, validation: Pairs | None, task: Task) -> Arrays:
        # The parts explain their own faces too well to show the residual of a new face.
        count = min(math.ceil(len(training) / HELD_OUT), MOST_HELD_OUT)
        seen, unseen = training.high[: max(len(training) - count, 1)], training[-count:]
        estimates = self.smooth_faces(self.factorise(seen, task), unseen.low, task)
        return self.learn(estimates, unseen.high, task) | self.factorise(training.high, task)

    def upscale(self, arrays: Arrays, low: Array, task: Task) -> Array:
        faces = self.sharpen(arrays, self.smooth_faces(arrays, low, task), task)
        return back_project(faces, low, task, self.back_projections)

    def factorise(self, faces: Array, task: Task) -> Arrays:
        """Return the parts of `faces`, their small versions, and the Gram matrix of the cost."""
        rank, random = min(self.parts, len(faces)), np.random.default_rng(self.seed)
        parts = non_negative_parts(as_rows(faces), rank, self.rounds, random)
        images = parts.reshape(rank, *task.shape).astype(np.float64)
        rows, columns = map(task.degradation.matrix, task.shape)
        small = as_rows(resample(images, rows, columns))
        rough = as_rows(np.array([scipy.ndimage.laplace(image) for image in images]))
        gram = small @ small.T + self.smoothness / task.degradation.scale**2 * (rough @ rough.T)
        return {"parts": parts, "small_parts": small, "gram": gram}

    def smooth_faces(self, arrays: Arrays, low: Array, task: Task) -> Array:
        """Return the most probable mix of parts for each small face."""
        codes = non_negative_codes(arrays["gram"], as_rows(low) @ arrays["small_parts"].T)
        return (codes @ arrays["parts"]).reshape(len(low), *task.shape)
