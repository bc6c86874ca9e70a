"""What our two methods share: their training pairs, and all that follows their first estimate."""

from abc import abstractmethod
from dataclasses import replace
from functools import partial
from typing import ClassVar, Self

import numpy as np
from pydantic import Field

from facesr.arrays import Array, Arrays
from facesr.methods.framework.task import Pairs, Task
from facesr.methods.ours.augmentation import MOST_SHIFT, Augmentation, Sampler
from facesr.methods.ours.completion import FACES, complete, fit_completion
from facesr.methods.ours.fidelity import Spectrum, noise_level
from facesr.methods.ours.mirroring import both_ways, is_even
from facesr.methods.ours.texture import with_texture
from facesr.methods.safeguards.base import PAPERS_FACES, SafeguardedMethod
from facesr.methods.safeguards.capture import capture_of
from facesr.methods.safeguards.consistency import Consistency

FEW_FACES = 100  # With fewer, much of the detail that is learnt belongs to those people alone.
WIDE_SHIFT = 0.6  # The least deviation, in small pixels, by which so few faces are moved.


class FaithfulMethod(SafeguardedMethod, Augmentation):
    """A method that learns from moved and mirrored faces, and stays faithful to its input.

    A subclass writes `learn` and `estimate`. This class averages the estimate with that for the
    mirror image, adds any texture, and corrects the result until it shrinks back to the small face.
    """

    upscale_only: ClassVar[tuple[str, ...]] = ("texture",)

    texture: float = Field(0, ge=0, le=2, description="0 for the least error, 1 for recognition")
    seed: int = Field(0, ge=0, lt=2**63, description="seed for the training")

    @abstractmethod
    def learn(self, sampler: Sampler, training: Pairs, task: Task, noise: float) -> Arrays:
        """Return what `estimate` needs. `noise` is the small faces' RMS error, or infinite."""

    @abstractmethod
    def estimate(self, arrays: Arrays, low: Array, move: Array, task: Task) -> Array:
        """Return the large faces of least expected error. `move` is a row of `Samples.moves`."""

    def fit(self, training: Pairs, validation: Pairs | None, task: Task) -> Arrays:
        # A robust model does not know its input's blur or noise, so it cannot be held to them.
        noise = np.full(2, np.inf) if self.robust else noise_level(training.at_most(200), task)
        if self.is_safeguarded(task) and len(training) < PAPERS_FACES:
            # Pairs that the user made could not be varied otherwise, and would be learnt by heart.
            training = replace(training, capture=capture_of(training, task))
        sampler = Sampler(training, task, self._for_faces(len(training), task))
        arrays = self.learn(sampler, training, task, noise[0]) | {"noise": noise}
        if sampler.mirror_offset is not None and is_even(noise[0], training.region):
            arrays["mirror_offset"] = np.array(sampler.mirror_offset)
        if self.safeguard_note(len(training), task):
            arrays |= Consistency.learn(training, task).arrays()
        return arrays | fit_completion(training.at_most(FACES).low)

    def upscale(self, arrays: Arrays, low: Array, task: Task) -> Array:
        estimate, spectrum = partial(self.estimate, arrays, task=task), Spectrum(task)
        if "mirror_offset" in arrays:
            faces = both_ways(estimate, low, int(arrays["mirror_offset"]), self.shift, task)
        else:
            faces = estimate(low, np.zeros(3))
        if consistency := Consistency.stored_in(arrays):
            faces = consistency(faces, low)
        if self.texture:
            faces = with_texture(faces, spectrum, task.degradation.scale, self.texture)
        return spectrum.within(faces, low, arrays["noise"])

    def _for_faces(self, training_faces: int, task: Task) -> Self:
        """Return the method with its default shift widened, if that many faces need it."""
        if "shift" in self.model_dump(exclude_defaults=True):
            return self
        if not self.safeguard_note(training_faces, task):
            return self
        wide = min(WIDE_SHIFT * task.degradation.scale, MOST_SHIFT)
        return self.but(shift=max(self.shift, wide))

    def safeguard_note(self, training_faces: int, task: Task) -> str:
        if self.is_safeguarded(task) and training_faces < FEW_FACES and not self.robust:
            return f"{training_faces} training faces, so shifted further, and their detail weakened"
        return ""

    def upscale_masked(self, arrays: Arrays, low: Array, hidden: Array, task: Task) -> Array:
        return self.upscale(arrays, complete(arrays, low, hidden), task)
