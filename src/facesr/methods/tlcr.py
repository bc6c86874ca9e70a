from itertools import product

import numpy as np
from pydantic import Field

from facesr.arrays import Array, Arrays, in_chunks
from facesr.errors import InputError
from facesr.imaging.patches import Box
from facesr.kernels import kernel
from facesr.methods.framework.task import Pairs, Task
from facesr.methods.positions import PatchMethod
from facesr.solvers.neighbours import embedding_weights, smallest, squared_distances
from facesr.solvers.ridge import combine

# Candidates lie on a grid of this step, and each pixel of their shift counts as this much contrast.
STEP, SHIFT_WEIGHT = 2, 10
# The search cuts this many candidates at a time, which bounds its memory.
CHUNK = 4096


class TLcR(PatchMethod):
    """Thresholding locality-constrained representation of context patches (Jiang et al., 2018).

    LcR of an interpolated patch, over the k nearest patches at or around its place in the
    interpolated training faces, gives what interpolation missed.
    """

    title = "TLcR"
    upscale_only = ("k", "reach", "locality", "ridge", "rounds")

    patch_size: int = Field(3, ge=2, le=64, description="side of a patch in the small face")
    overlap: int = Field(1, ge=0, description="overlap of patches in the small face")
    k: int = Field(360, ge=1, le=100_000, description="nearest candidates")
    reach: int = Field(4, ge=0, le=16, description="largest shift of a candidate, in large pixels")
    locality: float = Field(0.04, ge=0, description="penalty for each unit of squared distance")
    ridge: float = Field(1e-6, gt=0, description="penalty, as a share of the atoms' spread")
    rounds: int = Field(0, ge=0, le=50, description="of reproducing learning")

    def check_task(self, task: Task) -> None:
        if tuple(span.stop for span in self.grid(task).windows[-1].high) != task.shape:
            raise InputError(f"conventions={task.conventions} has patches that overhang the face")

    def learn(self, training: Pairs, task: Task) -> Arrays:
        smooth = task.enlarge(training.low)
        return {"smooth": smooth, "missed": training.high - smooth}

    def estimate(self, arrays: Arrays, low: Array, task: Task) -> Array:
        # The compiled code that cuts the candidates checks no bounds.
        if any(arrays[name].shape[1:] != task.shape for name in ("smooth", "missed")):
            raise ValueError(f"the training faces are not of shape {task.shape}")
        grid, smooth = self.grid(task), task.enlarge(low)
        boxes = [window.high for window in grid.windows]
        searches = [self._search(arrays, smooth, box) for box in boxes]

        def restored(reproduced: Arrays | None) -> Array:
            patches = (
                self._residuals(arrays, reproduced, smooth, box, *search)
                for box, search in zip(boxes, searches, strict=True)
            )
            return smooth + grid.stitch(patches, len(low))

        faces = restored(None)
        for _ in range(self.rounds):
            faces = restored(self.learn(Pairs(faces, task.degradation.shrink(faces)), task))
        return faces

    def _search(self, arrays: Arrays, smooth: Array, box: Box) -> tuple[Array, Array]:
        """Return each probe's k nearest candidates and their distances, which no round changes."""
        probes = _Candidates(box, smooth.shape[1:], reach=0).features(smooth)
        around = _Candidates(box, smooth.shape[1:], self.reach)
        count = len(arrays["smooth"]) * len(around.shifts)
        best = np.empty((len(probes), 0), int), np.empty((len(probes), 0))
        for some in in_chunks(np.arange(count), CHUNK):
            distances = squared_distances(probes, around.features(arrays["smooth"], some))
            best = self._merge(*best, np.broadcast_to(some, distances.shape), distances)
        return best

    def _merge(
        self, nearest: Array, distances: Array, others: Array, other_distances: Array
    ) -> tuple[Array, Array]:
        """Return the k nearest of two sets of candidates, and their distances."""
        nearest, distances = np.hstack([nearest, others]), np.hstack([distances, other_distances])
        kept = smallest(distances, self.k)
        return np.take_along_axis(nearest, kept, 1), np.take_along_axis(distances, kept, 1)

    def _residuals(
        self,
        arrays: Arrays,
        reproduced: Arrays | None,
        smooth: Array,
        box: Box,
        nearest: Array,
        distances: Array,
    ) -> Array:
        """Return what interpolation missed. `reproduced` holds each probe's last estimate."""
        probes = _Candidates(box, smooth.shape[1:], reach=0).features(smooth)
        around = _Candidates(box, smooth.shape[1:], self.reach)
        # Only the candidates in use are cut, which for a few probes is a small share of them.
        used, places = np.unique(nearest, return_inverse=True)
        atoms = around.features(arrays["smooth"], used)
        residuals = around.patches(arrays["missed"], used)
        if reproduced:
            added = around.features(reproduced["smooth"])
            apart = added.reshape(len(probes), -1, probes.shape[1]) - probes[:, None]
            reproduced_places = len(atoms) + np.arange(len(added)).reshape(len(probes), -1)
            places, distances = self._merge(
                places, distances, reproduced_places, np.sum(apart**2, axis=2)
            )
            atoms = np.vstack([atoms, added])
            residuals = np.vstack([residuals, around.patches(reproduced["missed"])])
        weights = embedding_weights(atoms, probes, places, self.ridge, self.locality * distances)
        return combine(residuals, places, weights)


class TLcRRL(TLcR):
    """TLcR with reproducing learning: the estimate joins the training faces, and it runs again."""

    title = "TLcR-RL"

    rounds: int = Field(5, ge=0, le=50, description="of reproducing learning")


class _Candidates:
    """The patches at and around a box that lie inside a face, numbered face by face."""

    def __init__(self, box: Box, shape: tuple[int, ...], reach: int) -> None:
        steps = range(-(reach // STEP) * STEP, reach + 1, STEP)
        down, right = (
            [step for step in steps if span.start + step >= 0 and span.stop + step <= length]
            for span, length in zip(box, shape, strict=True)
        )
        self.shifts = np.array(list(product(down, right)))
        self.corners = self.shifts + np.array([span.start for span in box])
        self.height, self.width = (span.stop - span.start for span in box)

    def patches(self, faces: Array, chosen: Array | None = None) -> Array:
        """Return the `chosen` candidates, or all, as rows."""
        return self._rows(faces, chosen, as_features=False)

    def features(self, faces: Array, chosen: Array | None = None) -> Array:
        """The same less their means, each followed by the size of its shift along each axis."""
        return self._rows(faces, chosen, as_features=True)

    def _rows(self, faces: Array, chosen: Array | None, as_features: bool) -> Array:
        chosen = np.arange(len(faces) * len(self.shifts)) if chosen is None else chosen
        rows = np.empty((len(chosen), self.height * self.width + 2 * as_features))
        faces = np.require(faces, np.float64, ["C", "W"])
        _cut(faces, chosen, self.corners, self.height, self.width, as_features, rows)
        if as_features:
            rows[:, -2:] = SHIFT_WEIGHT * np.abs(self.shifts)[chosen % len(self.shifts)]
        return rows


@kernel(fastmath={"reassoc"})
def _cut(
    faces: Array, chosen: Array, corners: Array, height: int, width: int, centre: bool, rows: Array
) -> None:
    for i, candidate in enumerate(chosen):
        face, corner = divmod(candidate, len(corners))
        top, left, row, total = corners[corner, 0], corners[corner, 1], rows[i], 0.0
        for y in range(height):
            source, target = faces[face, top + y, left:], row[y * width :]
            for x in range(width):
                target[x] = source[x]
                total += source[x]
        if centre:
            mean = total / (height * width)
            for p in range(height * width):
                row[p] -= mean
