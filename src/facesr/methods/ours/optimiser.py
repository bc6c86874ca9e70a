"""Muon (Jordan and others, 2024) for inner layers and Adam for the rest, on arrays or tensors.

PyTorch's own Muon takes no convolutions, and works in a precision that is slow on most CPUs.
"""

from typing import Any

MOMENTUM, SECOND_MOMENT, DECAY = 0.92, 0.99, 0.1
NEWTON_SCHULZ, ITERATIONS = (3.4445, -4.775, 2.0315), 4
ADAM_SHARE = 0.3  # Of the rate.

Values = Any  # An array or a tensor.
State = dict[str, Values]


def update(name: str, weights: Values, gradient: Values, state: State, rate: float) -> None:
    """Step the weights in place. Both networks call their blocks' filters `spread` and `mix`."""
    (_muon if name in ("spread", "mix") else _adam)(weights, gradient, state, rate)


def _muon(weights: Values, gradient: Values, state: State, rate: float) -> None:
    """Step a stack of layers, (layers, outputs, inputs), none with more outputs than inputs."""
    momentum = gradient + MOMENTUM * (_mean(state, "momentum", gradient, MOMENTUM) - gradient)
    weights -= rate * (_orthogonal(momentum) + DECAY * weights)


def _adam(weights: Values, gradient: Values, state: State, rate: float) -> None:
    size = _mean(state, "second_moment", gradient**2, SECOND_MOMENT) ** 0.5
    weights -= rate * ADAM_SHARE * _mean(state, "momentum", gradient, MOMENTUM) / (size + 1e-8)


def _mean(state: State, name: str, value: Values, memory: float) -> Values:
    """Update and return a running mean, which starts from its first value."""
    state[name] = value + memory * (state.get(name, value) - value)
    return state[name]


def _orthogonal(matrices: Values) -> Values:
    """Bring every singular value near to 1."""
    a, b, c = NEWTON_SCHULZ
    matrices = matrices / ((matrices**2).sum((1, 2))[:, None, None] ** 0.5 + 1e-9)
    for _ in range(ITERATIONS):
        gram = matrices @ matrices.mT
        matrices = a * matrices + (b * gram + c * gram @ gram) @ matrices
    return matrices
