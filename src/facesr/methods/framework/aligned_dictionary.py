"""Upscaling a face in its own pose: the dictionary is brought to the face (LM-CSS, section V)."""

from collections.abc import Callable

import numpy as np

from facesr.arrays import Array, Arrays, Shape
from facesr.imaging.colour import luma
from facesr.imaging.degradation import Degradation
from facesr.imaging.points import Points
from facesr.methods.framework.base import Method
from facesr.methods.framework.task import Pairs, Task


class AlignedDictionary:
    """Training faces in their own poses, which are warped to the pose of any one small face.

    `faces` are (n, H, W) or (n, H, W, 3), and `landmarks` (n, 3 or 68, 2). A method that is fitted
    on the warped faces can upscale the small face as it is, so that its pixels are not resampled.
    """

    def __init__(self, faces: Array, landmarks: Array) -> None:
        self._faces = faces if faces.ndim == 3 else luma(faces).astype(np.float32)
        self._landmarks = landmarks

    def pairs(
        self,
        points: Points,
        degradation: Degradation,
        shape: Shape,
        jitter: float = 0,
        adjust: Callable[[Array], Array] = np.asarray,
    ) -> Pairs:
        """Return the faces, of `shape`, warped so that their small versions have these `points`.

        `jitter` is the deviation, in the training faces' pixels, by which their eyes and mouth are
        misplaced, as clicks are. `adjust` is applied to each batch of warped faces.
        """
        from facesr.imaging.warping import warp_in_batches

        target, sources = points.matched(self._landmarks)
        # The other points follow those three, since independent errors would fold the face.
        errors = np.random.default_rng(0).normal(0, jitter, (len(sources), 3, 2))
        shares = np.c_[target, np.ones(len(target))] @ np.linalg.pinv(
            np.c_[points.anchors, np.ones(3)]
        )
        sources = sources + shares @ errors
        batches = warp_in_batches(self._faces, sources, degradation.to_large(target), shape)
        large, small = zip(
            *((faces, degradation(faces)) for faces in map(adjust, batches)), strict=True
        )
        return Pairs(np.vstack(large), np.vstack(small), capture=degradation)

    def fit(self, method: Method, task: Task, landmarks: Array) -> Arrays:
        """Return `method`'s arrays for a small face with these (68, 2) landmarks in its pixels."""
        pairs = self.pairs(Points("68", landmarks), task.degradation, task.shape)
        return method.fit(pairs, None, task)
