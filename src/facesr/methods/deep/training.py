"""Building, training, keeping and running a network, on a GPU if there is one."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from facesr.arrays import Array, Arrays
from facesr.errors import InputError
from facesr.methods.deep.checkpoint import Checkpoint
from facesr.methods.deep.grid import FineGrid
from facesr.methods.deep.schedule import rate_at

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")

Losses = Callable[[np.random.Generator], Iterable[Tensor]]


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed the first weights of networks built in the block, and spare the caller's sequence."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        yield


def place(network: nn.Module) -> None:
    """Move a network to the device, in the layout that convolutions are fastest in."""
    network.to(DEVICE, memory_format=torch.channels_last)  # type: ignore[call-overload]


def stack(examples: Iterable[Sequence[Array]]) -> list[Tensor]:
    """Turn n tuples of pictures into one (n, 1, rows, columns) tensor for each of their fields."""
    fields = (np.array(field, np.float32) for field in zip(*examples, strict=True))
    return [torch.from_numpy(field)[:, None].to(DEVICE) for field in fields]


def squared_error(estimate: Tensor, truth: Tensor, inside: Tensor) -> Tensor:
    return (inside * (estimate - truth).square()).sum() / inside.sum()


def adam(network: nn.Module) -> Optimizer:
    return torch.optim.Adam(network.parameters(), betas=(0.9, 0.99), fused=True)


@torch.enable_grad()
def train(
    networks: Sequence[nn.Module],
    losses: Losses,
    steps: int,
    rate: float,
    seed: Sequence[int],
    optimiser_of: Callable[[nn.Module], Optimizer] = adam,
    checkpoint: Path | None = None,
) -> None:
    """Take `steps` steps, at a rate that rises to `rate` and then falls to zero.

    At each step `losses` draws a batch and yields a loss for each network in turn, which is
    lowered before the next is asked for. A step's batch and rate follow from its number alone,
    so training that resumes from its `checkpoint` ends in the same weights.
    """
    weights = [[w for w in network.parameters() if w.requires_grad] for network in networks]
    optimisers = [optimiser_of(network) for network in networks]
    progress = Checkpoint(checkpoint, optimisers)
    for step in range(progress.resume(), steps):
        random = np.random.default_rng([*seed, step])
        for parameters, optimiser, loss in zip(weights, optimisers, losses(random), strict=True):
            if not math.isfinite(loss.item()):
                raise InputError(f"training diverged at step {step}; lower the rate from {rate:g}")
            optimiser.zero_grad()
            loss.backward(inputs=parameters)
            optimiser.param_groups[0]["lr"] = rate * rate_at(step, steps)
            optimiser.step()
        progress.keep(step + 1)
    progress.discard()


def to_arrays(network: nn.Module) -> Arrays:
    return {name: values.cpu().numpy().copy() for name, values in network.state_dict().items()}


def load_arrays(network: nn.Module, arrays: Arrays) -> None:
    network.load_state_dict({name: torch.tensor(values) for name, values in arrays.items()})


@torch.inference_mode()
def run(network: nn.Module, grid: FineGrid, low: Array) -> Array:
    """Upscale one face at a time, which bounds the memory and keeps each free of the others."""
    faces = np.empty((len(low), *grid.task.shape))
    for face, small in zip(faces, low, strict=True):
        detail = network(*stack([grid.inputs(small)]))
        face[:] = grid.face(small, detail[0, 0].cpu().numpy())
    return faces
