"""The position net in PyTorch."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from facesr.arrays import Array
from facesr.methods.deep.grid import MID_GREY, FineGrid
from facesr.methods.deep.networks import Residual, WhitenedConv, conv, silent
from facesr.methods.deep.training import DEVICE
from facesr.methods.own.fidelity import Spectrum
from facesr.methods.task import Task

DETAIL = 10  # Grey levels for each unit of the last layer.
LARGEST_FACTOR = 8  # Samples to a small pixel. Finer detail is interpolated.
# The input's noise is weighed against an estimate that is off by this many grey levels.
DOUBT = 25


def as_tensor(values: Array) -> Tensor:
    return torch.tensor(values, dtype=torch.float32, device=DEVICE)


class Network(nn.Module):
    """Maps (n, h, w) small faces, and how they were moved, to (n, H, W) large ones."""

    def __init__(self, task: Task, blocks: int, width: int, noise: float) -> None:
        super().__init__()
        grid = FineGrid(task, min(math.ceil(task.degradation.scale), LARGEST_FACTOR))
        self.first, self.moved = WhitenedConv(width, 5, padding=2), silent(nn.Linear(3, width))
        # What each block is told of where it is, at every second pixel of the small face.
        coarse = [(length + 1) // 2 for length in task.low_shape]
        self.places = nn.Parameter(torch.zeros(blocks, width, *coarse))
        self.blocks = nn.ModuleList(
            Residual(conv(width, width), nn.ReLU(inplace=True), conv(width, width))
            for _ in range(blocks)
        )
        self.last = nn.Sequential(silent(conv(width, grid.factor**2)), nn.PixelShuffle(grid.factor))

        self._to_large = list(map(as_tensor, grid.to_large))
        self._enlarge = list(
            map(as_tensor, task.degradation.enlarging_matrices(task.low_shape, task.shape))
        )
        self._spectrum = spectrum = Spectrum(task, as_tensor)
        self._gains = spectrum.strengths / (spectrum.strengths**2 + (noise / DOUBT) ** 2 + 1e-6)

    def prepare(self, low: Tensor) -> None:
        self.first.whiten(low[:, None] / MID_GREY - 1)

    def forward(self, low: Tensor, moves: Tensor) -> Tensor:
        features = (
            0.5 * self.first(low[:, None] / MID_GREY - 1) + self.moved(moves)[..., None, None]
        )
        places = functional.interpolate(self.places, low.shape[1:], mode="bilinear")
        for block, place in zip(self.blocks, places, strict=True):
            features = block(features + place)
        detail = DETAIL * self.last(features)[:, 0]
        faces = _along_both(self._enlarge, low) + _along_both(self._to_large, detail)
        # With this step inside the network, nothing is spent on learning what the input tells.
        return faces + self._spectrum.to_large(self._gains * self._spectrum.misfit(faces, low))


def _along_both(matrices: list[Tensor], images: Tensor) -> Tensor:
    return matrices[0] @ images @ matrices[1].T
