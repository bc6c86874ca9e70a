import math

import numpy as np
from pydantic import Field

from facesr.arrays import FLAT, METHOD_CHUNK, Array, Arrays, as_rows, chunk_slices
from facesr.methods.framework.task import Pairs, Task
from facesr.methods.safeguards.base import CONSISTENCY_NOTE, PAPERS_FACES, SafeguardedMethod
from facesr.methods.safeguards.consistency import Consistency
from facesr.methods.safeguards.hold_out import other_people
from facesr.solvers.pca import Moments, leading_axes, pca_transfer


class Eigentransformation(SafeguardedMethod):
    """Wang and Tang (2005): mix the large faces as the small ones mix to give the input.

    The mix is found within the small faces' principal components, so the whole model is one affine
    map, of shape (h * w, H * W). With few faces most of its detail is wrong, and the safeguard
    keeps only the share that helps on held-out people.
    """

    title = "Eigentransformation"

    variance: float = Field(0.99, gt=0, le=1, description="share of the variance kept")
    project: bool = Field(True, description="keep only the large faces' principal components too")

    def fit(self, training: Pairs, validation: Pairs | None, task: Task) -> Arrays:
        arrays = self._regression(training, task)
        if not self.safeguard_note(len(training), task):
            return arrays
        consistency = Consistency.learn(training, task)
        share = self._sound_share(training, consistency, task)
        offset = share * arrays["offset"] + (1 - share) * training.mean_face.ravel()
        return {"matrix": share * arrays["matrix"], "offset": offset} | consistency.arrays()

    def upscale(self, arrays: Arrays, low: Array, task: Task) -> Array:
        faces = (as_rows(low) @ arrays["matrix"] + arrays["offset"]).reshape(len(low), *task.shape)
        consistency = Consistency.stored_in(arrays)
        return consistency(faces, low) if consistency else faces

    def safeguard_note(self, training_faces: int, task: Task) -> str:
        if self.is_safeguarded(task) and training_faces < PAPERS_FACES:
            return f"drawn towards the mean face, and {CONSISTENCY_NOTE}"
        return ""

    def _sound_share(self, training: Pairs, consistency: Consistency, task: Task) -> float:
        """Return the share of the estimate's departure from the mean that suits held-out faces."""
        seen, unseen = other_people(training)
        plain = consistency(seen.mean_face[None], unseen.low)
        arrays = self._regression(seen, task) | consistency.arrays()
        detail = (self.upscale(arrays, unseen.low, task) - plain) * training.inside
        return np.clip(
            np.vdot(detail, unseen.high - plain) / (np.vdot(detail, detail) + FLAT), 0, 1
        )

    def _regression(self, training: Pairs, task: Task) -> Arrays:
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
