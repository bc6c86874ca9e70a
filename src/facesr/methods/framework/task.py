"""What a method is told: the geometry of its job, and faces to learn from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
from pydantic import PositiveInt

from facesr.arrays import Array, Shape, chunk_slices, region_or_all, thinning
from facesr.errors import InputError
from facesr.imaging.colour import luma
from facesr.imaging.degradation import Degradation
from facesr.imaging.patches import PatchGrid
from facesr.settings import Settings

MAX_PIXELS = 10**9  # Of all the faces that a method holds as floats at one time: 8 GB.


@dataclass(frozen=True)
class Pairs:
    """Faces at two sizes, from 0 to 255: what a method learns from.

    `large` and `small` are the faces as they were given: (n, H, W) and (n, h, w), with a last axis
    of 3 if in colour, of any numeric type, and perhaps memory-mapped. They are what you pass if you
    have made the small faces yourself.

    `high` and `low` are their luma as float64, always (n, H, W) and (n, h, w). They are what a
    method reads. Each is made on first use, so a method that takes slices, `pairs[:256].high`,
    never holds all faces as floats.
    """

    large: Array
    small: Array
    region: Array | None = None  # (H, W): the pixels that show the face, if not all do.
    # How (n, h, w) small faces are made from the luma of other large ones, if that is known.
    capture: Callable[[Array], Array] | None = None

    @cached_property
    def high(self) -> Array:
        """The luma of the faces, (n, H, W)."""
        return self.high_as(np.float64)

    def high_as(self, kind: type) -> Array:
        height, width = self.large.shape[1:3]
        if len(self) > (most := MAX_PIXELS // (height * width)):
            raise InputError(
                f"this method holds all {len(self)} training faces in memory, and the limit at "
                f"their size is {most}; give it fewer, as the setting train_faces does"
            )
        return luma(self.large, kind)

    @cached_property
    def low(self) -> Array:
        """The luma of the small faces, (n, h, w)."""
        return luma(self.small)

    @cached_property
    def mean_face(self) -> Array:
        """The mean of `high`, (H, W), found without holding all faces as floats."""
        total = sum(self[part].high.sum(axis=0) for part in chunk_slices(len(self)))
        return np.divide(total, len(self))

    @property
    def inside(self) -> Array:
        """The region, even where that is every pixel."""
        return region_or_all(self.region, self.large.shape[1:3])

    def __len__(self) -> int:
        return len(self.large)

    def __getitem__(self, faces: slice | Array) -> "Pairs":
        return Pairs(self.large[faces], self.small[faces], self.region, self.capture)

    def at_most(self, count: int) -> "Pairs":
        """Return no more than `count` of the faces, evenly spaced."""
        return self[thinning(len(self), count)]


class Task(Settings):
    """What a method is asked to do: undo `degradation`, and give faces of `shape`, (H, W).

    It also gives the geometry that follows from those: the small faces' `low_shape`, (h, w),
    bicubic enlargement, and the grid of patches. Each set of conventions is a subclass that changes
    some of this geometry to that of a published program.
    """

    conventions: ClassVar[str] = "corrected"
    # Whether LM-CSS ranks atoms by the barrier method's unconverged code, not by the lasso's.
    stops_early: ClassVar[bool] = False
    # Whether it reproduces a published table, so that methods run without their safeguards.
    as_published: ClassVar[bool] = False

    degradation: Degradation
    shape: tuple[PositiveInt, PositiveInt]

    @property
    def low_shape(self) -> Shape:
        return self.degradation.low_shape(self.shape)

    def enlarge(self, low: Array) -> Array:
        """Return the bicubic interpolation of small faces."""
        return self.interpolate(low)

    def interpolate(self, values: Array) -> Array:
        """The same for values that are not grey levels, such as chroma or a residual."""
        return self.degradation.enlarge(values, self.shape)

    def grid(self, size: int, overlap: int) -> PatchGrid:
        """Return the windows for patches of this size and overlap in the small face."""
        return PatchGrid(self.degradation, self.shape, size, overlap)

    def whole_low_faces(self, training: Pairs) -> Array:
        """Return the small training faces for a method that works on whole faces."""
        return training.low
