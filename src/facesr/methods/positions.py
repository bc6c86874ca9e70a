"""The drivers of position-patch methods, which rebuild each patch from those at the same place."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from facesr.arrays import Array, Arrays, chunk_slices, chunkwise
from facesr.errors import InputError
from facesr.imaging.patches import PatchGrid, Window
from facesr.methods.framework.task import Pairs, Task
from facesr.methods.safeguards.base import CONSISTENCY_NOTE, PAPERS_FACES, SafeguardedMethod
from facesr.methods.safeguards.consistency import Consistency
from facesr.methods.safeguards.top_up import copies_of_each, topped_up
from facesr.solvers.pca import Moments

PAIRS = 2**20  # Of a probe and an atom, at one time.
# A regression collapses with about one atom for each pixel of a small patch, and is sound with ten.
ATOMS_PER_PIXEL, FEWEST_ATOMS = 10, 250


class PatchMethod(SafeguardedMethod):
    """A method that cuts the face into overlapping patches, and has a dictionary at each position.

    Subclasses give the published method, as `learn` and `estimate`. With few training faces,
    this class tops them up before the one, and makes the result agree with its input after the
    other.
    """

    patch_size: int = Field(5, ge=2, le=64, description="side of a patch in the small face")
    overlap: int = Field(2, ge=0, description="overlap of patches in the small face")

    @model_validator(mode="after")
    def _check_overlap(self) -> Self:
        if self.overlap >= self.patch_size:
            raise InputError(f"overlap={self.overlap}: should be below patch_size")
        return self

    def check_task(self, task: Task) -> None:
        self.grid(task)

    def grid(self, task: Task) -> PatchGrid:
        return task.grid(self.patch_size, self.overlap)

    @abstractmethod
    def learn(self, training: Pairs, task: Task) -> Arrays:
        """Return what `estimate` needs, as named arrays."""

    @abstractmethod
    def estimate(self, arrays: Arrays, low: Array, task: Task) -> Array:
        """Return (n, H, W) large faces for (n, h, w) small ones."""

    def fit(self, training: Pairs, validation: Pairs | None, task: Task) -> Arrays:
        arrays = Arrays()
        if self._needs_consistency(len(training), task):
            arrays |= Consistency.learn(training, task).arrays()
        if (copies := self._copies(len(training), task)) > 1:
            arrays["faces_and_atoms"] = np.array([len(training), copies * len(training)])
            training = topped_up(training, task, copies)
        return arrays | self._with_copies(arrays).learn(training, task)

    def upscale(self, arrays: Arrays, low: Array, task: Task) -> Array:
        faces = self._with_copies(arrays).estimate(arrays, low, task)
        consistency = Consistency.stored_in(arrays)
        return consistency(faces, low) if consistency else faces

    def _with_copies(self, arrays: Arrays) -> Self:
        """Return the method with each count that takes in all faces raised to all their copies."""
        if "faces_and_atoms" not in arrays:
            return self
        faces, atoms = map(int, arrays["faces_and_atoms"])
        return self.but(
            **{name: atoms for name in self.face_counts if getattr(self, name) >= faces}
        )

    def safeguard_note(self, training_faces: int, task: Task) -> str:
        if (copies := self._copies(training_faces, task)) > 1:
            return (
                f"{training_faces} training faces topped up to {copies * training_faces} with "
                f"mirrored and shifted copies, and the result {CONSISTENCY_NOTE}"
            )
        return CONSISTENCY_NOTE if self._needs_consistency(training_faces, task) else ""

    def _copies(self, faces: int, task: Task) -> int:
        """Return how many atoms each training face gives."""
        wanted = min(max(ATOMS_PER_PIXEL * self.patch_size**2, FEWEST_ATOMS), PAPERS_FACES)
        return copies_of_each(faces, wanted) if self.is_safeguarded(task) and faces < wanted else 1

    def _needs_consistency(self, faces: int, task: Task) -> bool:
        return self.is_safeguarded(task) and faces < PAPERS_FACES


@dataclass(frozen=True)
class Position:
    """The patches at one place in the face, each flattened to a row.

    `low` and `high` are a coupled dictionary: row i of each, an atom, is cut from training face i.
    `probes` are cut from the small faces that are to be upscaled.
    """

    low: Array  # (atoms, small pixels)
    high: Array  # (atoms, large pixels)
    probes: Array  # (faces, small pixels)
    task: Task

    @classmethod
    def at(cls, window: Window, grid: PatchGrid, arrays: Arrays, low: Array, task: Task) -> Self:
        atoms = grid.cut(arrays["low"], window.low), grid.cut(arrays["high"], window.high)
        return cls(*atoms, grid.cut(low, window.low), task)

    def chunkwise(self, function: Callable[[Array], Array]) -> Array:
        """Return `function(probes)`, in memory that does not grow with the dictionary."""
        return chunkwise(function, self.probes, PAIRS // len(self.low) + 1)


class PositionMethod(PatchMethod):
    """A patch method whose model is the training faces, from which it mixes each new patch.

    A subclass writes `upscale_patches` for one `Position`. Patches are cut on demand, since they
    overlap, and the results are averaged where they do.
    """

    def learn(self, training: Pairs, task: Task) -> Arrays:
        return {"low": training.low, "high": training.high_as(np.float32)}

    def estimate(self, arrays: Arrays, low: Array, task: Task) -> Array:
        grid = self.grid(task)
        positions = (Position.at(window, grid, arrays, low, task) for window in grid.windows)
        return grid.stitch(map(self.upscale_patches, positions), len(low))

    @abstractmethod
    def upscale_patches(self, position: Position) -> Array:
        """Return the (faces, large pixels) patches for `position.probes`."""


class LearntPatchMethod(PatchMethod):
    """A patch method whose model is a few small arrays for each position, such as a linear map.

    A subclass writes `fit_position`, from the `Moments` of the training patches at one place, and
    `upscale_patches`. Large faces are read a chunk at a time, so any number will do.
    """

    def learn(self, training: Pairs, task: Task) -> Arrays:
        learnt = enumerate(map(self.fit_position, _moments(training, self.grid(task))))
        return {f"{name}_{i}": array for i, arrays in learnt for name, array in arrays.items()}

    def estimate(self, arrays: Arrays, low: Array, task: Task) -> Array:
        grid, names = self.grid(task), [key[:-2] for key in arrays if key.endswith("_0")]
        patches = (
            self.upscale_patches({n: arrays[f"{n}_{i}"] for n in names}, grid.cut(low, window.low))
            for i, window in enumerate(grid.windows)
        )
        return grid.stitch(patches, len(low))

    @abstractmethod
    def fit_position(self, moments: Moments) -> Arrays:
        """Return what is kept of one position's patches."""

    @abstractmethod
    def upscale_patches(self, learnt: Arrays, probes: Array) -> Array:
        """Return the (faces, large pixels) patches for (faces, small pixels) `probes`."""


def _moments(training: Pairs, grid: PatchGrid) -> Iterator[Moments]:
    low_mean, high_mean = training.low.mean(axis=0)[None], np.zeros((1, *grid.shape))
    low, crosses = training.low - low_mean, [np.zeros(())] * len(grid.windows)
    for part in chunk_slices(len(training)):
        high = training[part].high
        high_mean += high.sum(axis=0) / len(training)
        for i, window in enumerate(grid.windows):
            small, large = grid.cut(low[part], window.low), grid.cut(high, window.high)
            crosses[i] = crosses[i] + small.T @ large
    for window, cross in zip(grid.windows, crosses, strict=True):
        means = grid.cut(low_mean, window.low)[0], grid.cut(high_mean, window.high)[0]
        yield Moments(grid.cut(low, window.low), *means, cross)
