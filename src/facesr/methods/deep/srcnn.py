import math
from typing import TYPE_CHECKING

from pydantic import Field, field_validator

from facesr.methods.deep.base import BatchSize, DeepMethod, Rate, Side, Steps

if TYPE_CHECKING:
    from facesr.methods.deep.networks import Upscaler


class SRCNN(DeepMethod):
    """Three convolutions of the interpolated face (Dong, Loy, He and Tang, 2014).

    They span 17 pixels, which at 16x is about one of the small face. So the network works at
    no more than `largest_scale`, and the detail that it finds is interpolated the rest of the way.
    """

    title = "SRCNN"

    steps: Steps = 4500
    batch: BatchSize = 2
    crop: Side = 16
    rate: Rate = 3e-3
    mapping: int = Field(5, ge=1, le=5, description="side of the second layer's filters: odd")
    largest_scale: int = Field(2, ge=2, le=64, description="the most that the network works at")

    @field_validator("mapping")
    @classmethod
    def _odd(cls, side: int) -> int:
        if not side % 2:
            raise ValueError("should be 1, 3 or 5")
        return side

    def network(self, scale: float) -> "Upscaler":
        from facesr.methods.deep.networks import ThreeLayers

        return ThreeLayers(min(math.ceil(scale), self.largest_scale), self.mapping)
