"""Upscaling a face in its own pose: the dictionary is brought to the face (LM-CSS, section V)."""

import numpy as np

from facesr.arrays import Array, Arrays
from facesr.imaging.colour import luma
from facesr.imaging.landmarks import aflw_points
from facesr.imaging.warping import warp_to_shape
from facesr.methods.framework.base import Method
from facesr.methods.framework.task import Pairs, Task


class AlignedDictionary:
    """Training faces with their 68 landmarks, from which any method is fitted to any one pose."""

    def __init__(self, faces: Array, landmarks: Array) -> None:
        self._faces, self._points = luma(faces).astype(np.float32), aflw_points(landmarks)

    def fit(self, method: Method, task: Task, landmarks: Array) -> Arrays:
        """Return `method`'s arrays for a small face with these landmarks, in its own pixels."""
        target = task.degradation.to_large(aflw_points(landmarks))
        high = warp_to_shape(self._faces, self._points, target, task.shape)
        return method.fit(Pairs(high, task.degradation(high), capture=task.degradation), None, task)
