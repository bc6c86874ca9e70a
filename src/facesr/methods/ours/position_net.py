from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

from facesr.arrays import Array, Arrays
from facesr.methods.deep.whitening import WHITENING_FACES
from facesr.methods.framework.task import Pairs, Task
from facesr.methods.ours.augmentation import Sampler
from facesr.methods.ours.base import FaithfulMethod
from facesr.methods.ours.kernel_cascade import SAMPLES, KernelCascade
from facesr.provenance.code import code_digest
from facesr.provenance.digests import digest
from facesr.storage import cache_folder

if TYPE_CHECKING:
    from facesr.methods.ours.network import Network


class PositionNet(FaithfulMethod):
    """A small residual network on the whole small face, told at each block where it is.

    Faces are registered, so a learnt map added to the features lets one set of filters treat an eye
    otherwise than a cheek. A share of the kernel cascade is mixed into the result.
    """

    title = "Position net"
    extra = "deep"
    stated = ("steps",)

    # Long training learns faces by heart, so these are varied more than for the cascade.
    shift: float = Field(2, ge=0, le=16, description="of training faces: a deviation, in pixels")
    warp: float = Field(0.04, ge=0, le=0.2, description="of half of them: a deviation, as a share")
    blend: float = Field(0.5, ge=0, le=1, description="share of them mixed with another")
    steps: int = Field(11_000, ge=1, description="steps of training")
    batch: int = Field(8, ge=1, le=1024, description="faces in a step")
    rate: float = Field(0.02, gt=0, le=0.2, description="the highest learning rate")
    blocks: int = Field(10, ge=1, le=64, description="residual blocks")
    width: int = Field(48, ge=2, le=256, description="channels")
    embed: bool = Field(True, description="whether the blocks are told where they are")
    cascade: float = Field(0.2, ge=0, lt=1, description="share of the kernel cascade in the result")

    def learn(self, sampler: Sampler, training: Pairs, task: Task, noise: float) -> Arrays:
        from torch import Tensor

        from facesr.methods.deep.training import to_arrays, train
        from facesr.methods.ours.network import Optimiser, as_tensor

        def draw(random: np.random.Generator, count: int) -> list[Tensor]:
            faces = random.integers(len(training), size=count)
            return list(map(as_tensor, sampler.draw(faces, random)))

        def losses(random: np.random.Generator) -> list[Tensor]:
            high, low, moves = draw(random, self.batch)
            errors = ((network(low, moves) - high) ** 2 * inside).mean(dim=(1, 2))
            # PSNR is a mean of logarithms. A root comes near that, and is steadier.
            return [(errors + 1).sqrt().mean()]

        # The partner goes first, as the checkpoint is gone once the network is trained.
        arrays, partner = Arrays(), self._partner
        if self.cascade:
            arrays = partner.learn(Sampler(training, task, partner), training, task, noise)
        network = self._network(task, noise)
        inside = 1 if training.region is None else as_tensor(training.region)
        first = draw(np.random.default_rng(self.seed), WHITENING_FACES)[1]
        network.prepare(first)
        checkpoint = self._checkpoint(training, first.cpu().numpy(), task)
        train([network], losses, self.steps, self.rate, (self.seed, 1), Optimiser, checkpoint)
        return arrays | to_arrays(network)

    def estimate(self, arrays: Arrays, low: Array, move: Array, task: Task) -> Array:
        import torch

        from facesr.methods.deep.training import load_arrays
        from facesr.methods.ours.network import as_tensor

        network, moves = self._network(task, arrays["noise"][0]), as_tensor(move[None])
        load_arrays(network, {name: arrays[name] for name in network.state_dict()})
        with torch.inference_mode():  # One at a time, which keeps each free of the others.
            faces = [network(as_tensor(face[None]), moves)[0].cpu().numpy() for face in low]
        partner = self._partner.estimate(arrays, low, move, task) if self.cascade else 0
        return (1 - self.cascade) * np.array(faces, np.float64) + self.cascade * partner

    @property
    def _partner(self) -> KernelCascade:
        """It errs otherwise than the network does, so their mean is better than either."""
        samples = min(self.steps * self.batch, SAMPLES)
        shared = self.model_dump(include={"shift", "warp", "mirror", "robust", "seed"})
        return KernelCascade(**shared, samples=samples, network=0)

    def _network(self, task: Task, noise: float) -> "Network":
        from facesr.methods.deep.training import place, seeded
        from facesr.methods.ours.network import Network

        with seeded(self.seed):
            network = Network(task, self.blocks, self.width, float(noise))
        network.places.requires_grad_(self.embed)
        place(network)
        return network

    def _checkpoint(self, training: Pairs, drawn: Array, task: Task) -> Path:
        """Name it after the settings, faces and code, so that only the same run finds it.

        Some `drawn` small faces stand for the function that makes them.
        """
        faces = training.large, training.small, training.inside, drawn
        key = digest(
            self.but(texture=0).plain(),
            task.conventions,
            task.plain(),
            [sha256(np.ascontiguousarray(array).data).hexdigest() for array in faces],
            code_digest((__name__, type(self).__module__, type(task).__module__)),
        )
        return cache_folder() / "training" / f"{key}.npz"
