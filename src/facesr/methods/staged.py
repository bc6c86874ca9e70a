"""General methods run as ready-made programs are: at the few scales that they offer, in turn.

This is how SSR2's authors ran their rivals; docs/ssr2-paper.md has the settings.
"""

import math

import numpy as np
from pydantic import Field, field_validator

from facesr.arrays import Array, Arrays
from facesr.errors import InputError
from facesr.imaging.degradation import Degradation
from facesr.imaging.photographs import photograph_tiles
from facesr.imaging.resize import cubic_matrix, resample
from facesr.methods.deep.srcnn import SRCNN
from facesr.methods.deep.srgan import SRGAN
from facesr.methods.framework.base import Method
from facesr.methods.framework.task import Pairs, Task
from facesr.methods.kim_kwon import KimKwon
from facesr.methods.scsr import ScSR
from facesr.methods.selfex import SelfEx


class Staged(Method):
    """Applies the method that it is mixed with several times, the smallest enlargement first.

    With `largest_stage=4`, 8x is 2x and then 4x, and 16x is 4x twice. Each factor has one model,
    which learns from large pictures shrunk cleanly by that factor alone. So the method must be
    one that knows nothing of positions, and takes pictures of any size.
    """

    largest_stage: int = Field(4, ge=2, le=64, description="the most that one stage enlarges")
    assumes_bicubic: bool = Field(False, description="whatever kernel really shrank the face")

    @field_validator("largest_stage")
    @classmethod
    def _power_of_two(cls, factor: int) -> int:
        if factor.bit_count() > 1:
            raise ValueError("should be 2, 4, 8 and so on, as the pyramid's levels are")
        return factor

    def fit(self, training: Pairs, validation: Pairs | None, task: Task) -> Arrays:
        arrays = Arrays()
        for stage in dict.fromkeys(self.stages(task)):
            pairs = Pairs(training.large, stage(training.large), training.region, stage)
            learnt = super().fit(pairs, None, Task(degradation=stage, shape=pairs.inside.shape))
            arrays |= {_prefix(stage) + name: array for name, array in learnt.items()}
        return arrays

    def upscale(self, arrays: Arrays, low: Array, task: Task) -> Array:
        # The stages may assume another grid than the true one, so follow where its pixels go.
        places = [task.degradation.to_small(np.arange(length)) for length in task.shape]
        faces = low
        for stage in self.stages(task):
            prefix = _prefix(stage)
            learnt = {k.removeprefix(prefix): a for k, a in arrays.items() if k.startswith(prefix)}
            shape = [math.floor(length * stage.scale) for length in faces.shape[1:]]
            step = Task(degradation=stage, shape=shape)
            faces = super().upscale(learnt, faces.clip(0, 255), step)  # type: ignore[safe-super]
            places = list(map(stage.to_large, places))
        rows, columns = map(cubic_matrix, faces.shape[1:], places)
        return resample(faces, rows, columns)

    def stages(self, task: Task) -> list[Degradation]:
        """Return the shrinking that each stage undoes, in the order in which they run."""
        scales = [task.degradation.scale]
        while scales[0] > self.largest_stage:
            scales[:1] = scales[0] / self.largest_stage, self.largest_stage
        kernel = "bicubic" if self.assumes_bicubic else task.degradation.kernel
        return [Degradation(scale, kernel=kernel) for scale in scales]


class StagedScSR(Staged, ScSR):
    """ScSR in stages. Its patch coding is the second half of Yang's face method."""

    title = "ScSR in stages"

    def check_task(self, task: Task) -> None:
        # The first stage would cut patches of another shape than those that it learnt.
        if min(task.low_shape) < self.patch_size + 1:
            raise InputError(
                f"patch_size={self.patch_size:g} is too large for small faces of {task.low_shape}"
            )


class StagedKimKwon(Staged, KimKwon):
    """Kim and Kwon's method in stages, trained like their program: on photographs, not faces."""

    title = "Kim and Kwon in stages, trained on general photographs"
    fewest_faces = 1

    def fit(self, training: Pairs, validation: Pairs | None, task: Task) -> Arrays:
        tiles = photograph_tiles()
        return super().fit(Pairs(tiles, task.degradation(tiles)), None, task)


class StagedSelfEx(Staged, SelfEx):
    """SelfEx in stages."""

    title = "SelfEx in stages"

    @classmethod
    def learns(cls) -> bool:
        return False


class StagedSRCNN(Staged, SRCNN):
    """SRCNN in stages."""

    title = "SRCNN in stages"


class StagedSRGAN(Staged, SRGAN):
    """SRGAN in stages."""

    title = "SRGAN in stages"


def _prefix(stage: Degradation) -> str:
    return f"x{stage.scale:g}/"
