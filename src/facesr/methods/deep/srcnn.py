import math
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import BeforeValidator, Field

from facesr.methods.deep.base import Batch, DeepMethod, Rate, Side, Steps

if TYPE_CHECKING:
    from facesr.methods.deep.networks import Upscaler


class SRCNN(DeepMethod):
    """Three convolutions of the interpolated face (Dong, Loy, He and Tang, 2014).

    They span 17 pixels, which at 16x is about one of the small face. So the network works at
    no more than `largest_scale`, and the detail that it finds is interpolated the rest of the way.
    """

    title = "SRCNN"

    steps: Steps = 4500
    batch: Batch = 2
    crop: Side = 16
    rate: Rate = 3e-3
    mapping: Annotated[Literal[1, 3, 5], BeforeValidator(int)] = Field(
        5, description="side of the second layer's filters"
    )
    largest_scale: int = Field(2, ge=2, le=64, description="the most that the network works at")

    def network(self, scale: float) -> "Upscaler":
        from facesr.methods.deep.networks import ThreeLayers

        return ThreeLayers(min(math.ceil(scale), self.largest_scale), self.mapping)
