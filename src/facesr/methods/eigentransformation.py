import math

import numpy as np
from pydantic import Field

from facesr.arrays import METHOD_CHUNK, Array, Arrays, as_rows, chunk_slices
from facesr.methods.framework.safeguards import SafeguardedMethod
from facesr.methods.framework.task import Pairs, Task
from facesr.solvers.pca import Moments, leading_axes, pca_transfer


class Eigentransformation(SafeguardedMethod):
    """Wang and Tang (2005): mix the large faces as the small ones mix to give the input."""

    title = "Eigentransformation"

    variance: float = Field(0.99, gt=0, le=1, description="share of the variance kept")
    project: bool = Field(True, description="keep only the large faces' principal components too")

    def fit(self, training: Pairs, validation: Pairs | None, task: Task) -> Arrays:
        def high(faces: slice | Array) -> Array:
            return as_rows(training[faces].high)

        low, pixels = as_rows(task.whole_low_faces(training)), math.prod(task.shape)
        low_mean, mean = low.mean(axis=0), np.zeros(pixels)
        centred, cross = low - low_mean, np.zeros((low.shape[1], pixels))
        for part in chunk_slices(len(training), METHOD_CHUNK):
            mean += (rows := high(part)).sum(axis=0) / len(training)
            cross += centred[part].T @ rows
        matrix, offset = pca_transfer(Moments(centred, low_mean, mean, cross), self.variance)
        if self.project:
            axes = leading_axes(lambda faces: high(faces) - mean, (len(low), pixels), self.variance)
            matrix, offset = matrix @ axes.T @ axes, (offset - mean) @ axes.T @ axes + mean
        return {"matrix": matrix, "offset": offset}

    def upscale(self, arrays: Arrays, low: Array, task: Task) -> Array:
        return (as_rows(low) @ arrays["matrix"] + arrays["offset"]).reshape(len(low), *task.shape)
