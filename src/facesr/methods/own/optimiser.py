"""Muon (Jordan and others, 2024) for the inner convolutions, and Adam for all else."""

from typing import Any

import torch
from torch import Tensor, nn

MOMENTUM, SECOND_MOMENT, DECAY = 0.92, 0.99, 0.1
NEWTON_SCHULZ, ITERATIONS = (3.4445, -4.775, 2.0315), 4
ADAM_SHARE = 0.15  # Of the rate.


class Muon(torch.optim.Optimizer):
    """PyTorch's own takes no convolutions, and works in a precision that is slow on most CPUs."""

    def __init__(self, network: nn.Module) -> None:
        learnt = [weights for weights in network.parameters() if weights.requires_grad]
        super().__init__(learnt, {"lr": 0.0})
        named = network.named_parameters()
        self._inner: list[Any] = [
            w for name, w in named if name.startswith("blocks") and w.ndim == 4
        ]
        self._outer: list[Any] = [w for w in learnt if all(w is not inner for inner in self._inner)]

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        rate = self.param_groups[0]["lr"]
        pulls = [
            w.grad.lerp(self._mean(w, "pull", w.grad, MOMENTUM), MOMENTUM) for w in self._inner
        ]
        steps = _orthogonal(torch.stack(pulls).flatten(2))
        for weights, step in zip(self._inner, steps, strict=True):
            weights.mul_(1 - rate * DECAY).sub_(step.view(weights.shape), alpha=rate)
        for weights in self._outer:
            pull = self._mean(weights, "pull", weights.grad, MOMENTUM)
            size = self._mean(weights, "size", weights.grad**2, SECOND_MOMENT).sqrt()
            weights.addcdiv_(pull, size + 1e-8, value=-rate * ADAM_SHARE)

    def _mean(self, weights: Tensor, name: str, value: Tensor, memory: float) -> Tensor:
        """Update and return a running mean, which starts from its first value."""
        state = self.state[weights]
        state[name] = value.lerp(state.get(name, value), memory)
        return state[name]


def _orthogonal(matrices: Tensor) -> Tensor:
    """Bring every singular value of these wide matrices near to 1."""
    a, b, c = NEWTON_SCHULZ
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-9)
    for _ in range(ITERATIONS):
        gram = matrices @ matrices.mT
        matrices = a * matrices + (b * gram + c * gram @ gram) @ matrices
    return matrices
