import math

import numpy as np
from pydantic import Field

from facesr.arrays import Array, Arrays
from facesr.methods.framework.task import Pairs, Task
from facesr.methods.ours.augmentation import Sampler
from facesr.methods.ours.base import FaithfulMethod
from facesr.methods.ours.small_net import SmallNet
from facesr.methods.ours.stages import Stages

SAMPLES = 10_000
SAMPLES_PER_FACE = 32  # More shifts and mirrors than this would repeat one another.
# In all the samples. The small pixels bound the time, and the large ones, held 4 times, the memory.
SMALL_PIXELS, LARGE_PIXELS = 3 * 10**6, 10**8
# Beyond these the regressions gain on the network, whose share then falls as the faces' root.
FEW_FACES = 400


class KernelCascade(FaithfulMethod):
    """Kernel regressions at each position, in stages, mixed with a small network.

    Each position's regression knows its part of the face, but has only one example from each
    person. The network shares what it learns among all positions. So they err differently.
    """

    title = "Kernel cascade"

    stages: int = Field(2, ge=0, le=8, description="kernel stages after the linear one")
    samples: int = Field(SAMPLES, ge=1, le=10**6, description="the most training pairs drawn")
    centres: int = Field(192, ge=1, le=2048, description="of the kernel, at each position")
    context: int = Field(2, ge=0, le=8, description="small pixels seen around a 3x3 patch")
    ridge: float = Field(3700, gt=0, description="penalty on the kernel's part, for one face")
    network: float = Field(0.5, ge=0, le=1, description="the small network's share, with few faces")

    @property
    def trains_network(self) -> bool:
        return self.network > 0

    def learn(self, sampler: Sampler, training: Pairs, task: Task, noise: float) -> Arrays:
        random, count = np.random.default_rng(self.seed), self._count(sampler, training, task)
        samples = sampler.draw(np.resize(random.permutation(len(training)), count), random)
        ridge = self.ridge / min(len(training), count) / sampler.variety
        arrays = Stages(task, self.stages, self.context).learn(
            samples, training.region, min(self.centres, count), ridge, random
        )
        if self.network:
            arrays |= SmallNet(task, noise).learn(samples, training.region, random)
            arrays["share"] = self.network * np.minimum(FEW_FACES / len(training), 1) ** 0.5
        return arrays

    def estimate(self, arrays: Arrays, low: Array, move: Array, task: Task) -> Array:
        faces = Stages(task, self.stages, self.context).estimate(arrays, low, move)
        if self.network:
            others = SmallNet(task, arrays["noise"][0]).estimate(arrays, low, move)
            faces += arrays["share"] * (others - faces)
        return faces

    def _count(self, sampler: Sampler, training: Pairs, task: Task) -> int:
        return min(
            self.samples,
            len(training) * (SAMPLES_PER_FACE if sampler.varies else 1),
            max(SMALL_PIXELS // math.prod(task.low_shape), len(training)),
            LARGE_PIXELS // math.prod(task.shape) + 1,
        )
