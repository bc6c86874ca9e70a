"""What our two methods share: their training pairs, and all that follows their first estimate."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np
from pydantic import Field

from facesr.arrays import Array, Arrays
from facesr.methods.base import Method
from facesr.methods.own.augmentation import Sampler
from facesr.methods.own.completion import FACES, complete, fit_completion
from facesr.methods.own.fidelity import Spectrum, noise_level
from facesr.methods.own.texture import with_texture
from facesr.methods.task import Pairs, Task


class FaithfulMethod(Method):
    """Learns from moved and mirrored faces, and gives faces that shrink back to their input."""

    upscale_only: ClassVar[tuple[str, ...]] = ("texture",)

    shift: float = Field(1.5, ge=0, le=16, description="of training faces: a deviation, in pixels")
    warp: float = Field(0.03, ge=0, le=0.2, description="of half of them: a deviation, as a share")
    mirror: bool = Field(True, description="whether to learn from mirror images too")
    robust: bool = Field(False, description="whether to learn from all kinds of flaws at once")
    texture: float = Field(0, ge=0, le=2, description="0 for the least error, 1 for recognition")
    seed: int = Field(0, ge=0, lt=2**63, description="seed for the training")

    @abstractmethod
    def learn(self, sampler: Sampler, training: Pairs, task: Task, noise: float) -> Arrays:
        """Return what `estimate` needs. `noise` is the small faces' RMS error, or infinite."""

    @abstractmethod
    def estimate(self, arrays: Arrays, low: Array, task: Task) -> Array:
        """Return the large faces with the least expected error."""

    def fit(self, training: Pairs, validation: Pairs | None, task: Task) -> Arrays:
        few = training[:: len(training) // 200 + 1]
        # A robust model does not know its input's blur or noise, so it cannot be held to them.
        noise = np.full(2, np.inf) if self.robust else noise_level(few, task)
        sampler = Sampler(training, task, self.shift, self.warp, self.mirror, self.robust)
        completion = fit_completion(training[:: len(training) // FACES + 1].low)
        return self.learn(sampler, training, task, noise[0]) | completion | {"noise": noise}

    def upscale(self, arrays: Arrays, low: Array, task: Task) -> Array:
        faces, spectrum = self.estimate(arrays, low, task), Spectrum(task)
        if self.texture:
            faces = with_texture(faces, spectrum, task.degradation.scale, self.texture)
        return spectrum.within(faces, low, arrays["noise"])

    def upscale_masked(self, arrays: Arrays, low: Array, hidden: Array, task: Task) -> Array:
        return self.upscale(arrays, complete(arrays, low, hidden), task)
