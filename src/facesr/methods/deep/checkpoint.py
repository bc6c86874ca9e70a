"""The state of a training run on disk, so that an interrupted one goes on where it was."""

import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import torch
from torch import Tensor
from torch.optim import Optimizer

from facesr.errors import InputError
from facesr.storage import load_archive, save_archive

SECONDS_APART = 20


class Checkpoint:
    """Saves the optimisers' weights and state every few seconds, and restores them.

    With no `path` it does nothing. The path must stand for all that training depends on.
    """

    def __init__(self, path: Path | None, optimisers: Sequence[Optimizer]) -> None:
        self._path, self._kept_at = path, time.monotonic()
        self._weights: list[tuple[Tensor, dict[str, Tensor]]] = [
            (weights, optimiser.state[weights])
            for optimiser in optimisers
            for group in optimiser.param_groups
            for weights in group["params"]
        ]

    def resume(self) -> int:
        """Load what was kept, if it is there and whole, and return how many steps it had taken."""
        if self._path:
            with suppress(InputError):
                header, arrays = load_archive(self._path)
                for key, values in arrays.items():
                    number, _, name = key.partition(" ")
                    weights, state = self._weights[int(number)]
                    if name:
                        state[name] = torch.tensor(values, device=weights.device)
                    else:
                        weights.data.copy_(torch.tensor(values))
                return header["steps"]
        return 0

    def keep(self, steps: int) -> None:
        if self._path and time.monotonic() - self._kept_at >= SECONDS_APART:
            arrays = {
                f"{number} {name}": values.detach().cpu().numpy()
                for number, (weights, state) in enumerate(self._weights)
                for name, values in {"": weights, **state}.items()
            }
            with suppress(OSError):  # A full disk must not end the training as well.
                save_archive(self._path, {"steps": steps}, arrays)
            self._kept_at = time.monotonic()

    def discard(self) -> None:
        if self._path:
            with suppress(OSError):
                self._path.unlink()
