"""What our two methods share: their training pairs, and all that follows their first estimate."""

from abc import abstractmethod
from functools import partial
from typing import ClassVar

import numpy as np
from pydantic import Field

from facesr.arrays import Array, Arrays
from facesr.methods.framework.base import Method
from facesr.methods.framework.task import Pairs, Task
from facesr.methods.ours.augmentation import Augmentation, Sampler
from facesr.methods.ours.completion import FACES, complete, fit_completion
from facesr.methods.ours.fidelity import Spectrum, noise_level
from facesr.methods.ours.mirroring import both_ways, is_even
from facesr.methods.ours.texture import with_texture


class FaithfulMethod(Method, Augmentation):
    """Learns from moved and mirrored faces, and gives faces that shrink back to their input."""

    upscale_only: ClassVar[tuple[str, ...]] = ("texture",)

    texture: float = Field(0, ge=0, le=2, description="0 for the least error, 1 for recognition")
    seed: int = Field(0, ge=0, lt=2**63, description="seed for the training")

    @abstractmethod
    def learn(self, sampler: Sampler, training: Pairs, task: Task, noise: float) -> Arrays:
        """Return what `estimate` needs. `noise` is the small faces' RMS error, or infinite."""

    @abstractmethod
    def estimate(self, arrays: Arrays, low: Array, move: Array, task: Task) -> Array:
        """Return the large faces with the least expected error. All have one `Batch.moves` row."""

    def fit(self, training: Pairs, validation: Pairs | None, task: Task) -> Arrays:
        # A robust model does not know its input's blur or noise, so it cannot be held to them.
        noise = np.full(2, np.inf) if self.robust else noise_level(training.at_most(200), task)
        sampler = Sampler(training, task, self)
        arrays = self.learn(sampler, training, task, noise[0]) | {"noise": noise}
        if sampler.mirror_offset is not None and is_even(noise[0], training.region):
            arrays["mirror_offset"] = np.array(sampler.mirror_offset)
        return arrays | fit_completion(training.at_most(FACES).low)

    def upscale(self, arrays: Arrays, low: Array, task: Task) -> Array:
        estimate, spectrum = partial(self.estimate, arrays, task=task), Spectrum(task)
        if "mirror_offset" in arrays:
            faces = both_ways(estimate, low, int(arrays["mirror_offset"]), self.shift, task)
        else:
            faces = estimate(low, np.zeros(3))
        if self.texture:
            faces = with_texture(faces, spectrum, task.degradation.scale, self.texture)
        return spectrum.within(faces, low, arrays["noise"])

    def upscale_masked(self, arrays: Arrays, low: Array, hidden: Array, task: Task) -> Array:
        return self.upscale(arrays, complete(arrays, low, hidden), task)
