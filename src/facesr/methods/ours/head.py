"""The last step of our networks, from their detail to faces, on arrays or tensors."""

import math
from collections.abc import Callable
from typing import Any

from facesr.arrays import Array
from facesr.methods.deep.grid import FineGrid
from facesr.methods.framework.task import Task
from facesr.methods.ours.fidelity import Images, Spectrum

DETAIL = 10  # Grey levels for each unit of the last layer.
LARGEST_FACTOR = 8  # Samples to a small pixel. Finer detail is interpolated.
# The input's noise is weighed against an estimate that is off by this many grey levels.
DOUBT = 25


class Head:
    """The last step of our networks, which has no weights.

    It interpolates (n, h * factor, w * factor) detail to (n, H, W), adds it to the bicubic
    enlargement, and corrects the sum to agree with the small face.
    """

    def __init__(self, task: Task, noise: float, convert: Callable[[Array], Any]) -> None:
        grid = FineGrid(task, min(math.ceil(task.degradation.scale), LARGEST_FACTOR))
        enlarging = task.degradation.enlarging_matrices(task.low_shape, task.shape)
        self.factor = grid.factor
        self._to_large = list(map(convert, grid.to_large))
        self._enlarge = list(map(convert, enlarging))
        self._spectrum = Spectrum(task, convert)
        strengths = self._spectrum.strengths
        self._gains = strengths / (strengths**2 + (float(noise) / DOUBT) ** 2 + 1e-6)

    def __call__(self, detail: Images, low: Images) -> Images:
        faces = self._enlarge[0] @ low @ self._enlarge[1].T
        faces = faces + DETAIL * (self._to_large[0] @ detail @ self._to_large[1].T)
        # With this step inside the network, nothing is spent on learning what the input tells.
        return faces + self._spectrum.to_large(self._gains * self._spectrum.misfit(faces, low))

    def backward(self, gradient: Array) -> Array:
        """Turn the gradient of the faces into that of the detail."""
        restored = self._gains * self._spectrum.strengths * self._spectrum.of_large(gradient)
        gradient = gradient - self._spectrum.to_large(restored)
        return DETAIL * (self._to_large[0].T @ gradient @ self._to_large[1])
