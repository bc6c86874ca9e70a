"""What the methods with a network share: their budget, and learning from squared error."""

from abc import abstractmethod
from typing import TYPE_CHECKING, Annotated, ClassVar

import numpy as np
from pydantic import Field

from facesr.arrays import Array, Arrays
from facesr.methods.deep.crops import Crops
from facesr.methods.deep.grid import FineGrid
from facesr.methods.framework.task import Pairs, Task
from facesr.methods.safeguards.base import SafeguardedMethod

if TYPE_CHECKING:
    from facesr.methods.deep.networks import Upscaler

# A network looks at this many crops before it is trained.
FIRST_CROPS = 64

Steps = Annotated[int, Field(ge=1, description="steps of training on squared error")]
BatchSize = Annotated[int, Field(ge=1, le=1024, description="crops in a step")]
Side = Annotated[int, Field(ge=1, description="side of a crop in the small face")]
Rate = Annotated[float, Field(gt=0, le=0.1, description="Adam's highest learning rate")]


class DeepMethod(SafeguardedMethod):
    """A method that trains a network from scratch, on crops of the training faces.

    The network predicts the residual of bicubic interpolation. A subclass gives it in `network`,
    and its weights are the model's arrays.
    """

    extra = "deep"
    generic = True
    stated: ClassVar[tuple[str, ...]] = ("steps",)

    steps: Steps
    batch: BatchSize
    crop: Side
    rate: Rate
    seed: int = Field(0, ge=0, lt=2**63, description="seed for the first weights and the crops")

    @abstractmethod
    def network(self, scale: float) -> "Upscaler":
        """Return the untrained network."""

    def fit(self, training: Pairs, validation: Pairs | None, task: Task) -> Arrays:
        from facesr.methods.deep.training import to_arrays

        network, _ = self._least_squares(training, task)
        return to_arrays(network)

    def upscale(self, arrays: Arrays, low: Array, task: Task) -> Array:
        from facesr.methods.deep.training import load_arrays, run

        network, grid = self._build(task)
        load_arrays(network, arrays)
        return run(network.eval(), grid, low)

    def _build(self, task: Task) -> tuple["Upscaler", FineGrid]:
        from facesr.methods.deep.training import place, seeded

        with seeded(self.seed):
            network = self.network(task.degradation.scale)
        place(network)
        return network, FineGrid(task, network.factor, network.margin)

    def _least_squares(self, training: Pairs, task: Task) -> tuple["Upscaler", Crops]:
        """Return the network, trained on squared error, and the source of its crops."""
        from torch import Tensor

        from facesr.methods.deep.training import squared_error, stack, train

        network, grid = self._build(task)
        crops = Crops(training, grid, self.crop)
        low, smooth, _, _ = stack(crops.draw(np.random.default_rng(self.seed), FIRST_CROPS))
        network.prepare(low, smooth)

        def losses(random: np.random.Generator) -> list[Tensor]:
            low, smooth, detail, inside = stack(crops.draw(random, self.batch))
            return [squared_error(network(low, smooth), detail, inside)]

        train([network], losses, self.steps, self.rate, seed=(self.seed, 1))
        return network, crops
