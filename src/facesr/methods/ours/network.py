"""The position net in PyTorch."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from facesr.arrays import Array
from facesr.methods.deep.grid import MID_GREY
from facesr.methods.deep.networks import WhitenedConv, conv, silent
from facesr.methods.deep.training import DEVICE
from facesr.methods.framework.task import Task
from facesr.methods.ours.head import Head
from facesr.methods.ours.optimiser import update


def as_tensor(values: Array) -> Tensor:
    return torch.tensor(values, dtype=torch.float32, device=DEVICE)


class Network(nn.Module):
    """Maps (n, h, w) small faces, and how they were moved, to (n, H, W) large ones."""

    def __init__(self, task: Task, blocks: int, width: int, noise: float) -> None:
        super().__init__()
        self._head = head = Head(task, noise, as_tensor)
        self.first, self.moved = WhitenedConv(width, 5, padding=2), silent(nn.Linear(3, width))
        # What each block is told of where it is, at every second pixel of the small face.
        coarse = [(length + 1) // 2 for length in task.low_shape]
        self.places = nn.Parameter(torch.zeros(blocks, width, *coarse))
        # The blocks' filters are stacked, as Muon takes them.
        self.spread, self.mix = _stack(blocks, width, 9 * width), _stack(blocks, width, width)
        self.bias = nn.Parameter(torch.zeros(blocks, width))
        self.last = nn.Sequential(silent(conv(width, head.factor**2)), nn.PixelShuffle(head.factor))

    def prepare(self, low: Tensor) -> None:
        self.first.whiten(low[:, None] / MID_GREY - 1)

    def forward(self, low: Tensor, moves: Tensor) -> Tensor:
        features = 0.5 * self.first(low[:, None] / MID_GREY - 1)
        features = features + self.moved(moves)[..., None, None]
        places = functional.interpolate(self.places, low.shape[1:], mode="bilinear")
        spreads = self.spread.unflatten(2, (3, 3, -1)).movedim(-1, 2)
        for place, spread, bias, mix in zip(places, spreads, self.bias, self.mix, strict=True):
            features = features + place
            hidden = functional.conv2d(features, spread, bias, padding=1).relu_()
            features = features + functional.linear(hidden.movedim(1, -1), mix).movedim(-1, 1)
        return self._head(self.last(features)[:, 0], low)


class Optimiser(torch.optim.Optimizer):
    """Gives `update` the form that the training loop and its checkpoints take."""

    def __init__(self, network: nn.Module) -> None:
        self._learnt = {name: w for name, w in network.named_parameters() if w.requires_grad}
        super().__init__(self._learnt.values(), {"lr": 0.0})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for name, weights in self._learnt.items():
            update(name, weights, weights.grad, self.state[weights], self.param_groups[0]["lr"])


def _stack(layers: int, outputs: int, inputs: int) -> nn.Parameter:
    return nn.Parameter(torch.empty(layers, outputs, inputs).uniform_(-1, 1) / inputs**0.5)
