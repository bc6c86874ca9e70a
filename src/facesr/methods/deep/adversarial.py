"""The losses of SRGAN's second phase."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import mse_loss, softplus

from facesr.arrays import Array
from facesr.methods.deep.crops import Crop
from facesr.methods.deep.training import squared_error, stack


@dataclass(frozen=True)
class Contest:
    """A generator against a discriminator.

    That and the content features cost far more for a pixel than the generator does, so they see
    only a `window` of each crop.
    """

    generator: nn.Module
    discriminator: nn.Module
    features: nn.Module
    window: int
    pixel_weight: float
    content_weight: float
    adversarial_weight: float

    def losses(self, crops: list[Crop], random: np.random.Generator) -> Iterator[Tensor]:
        """Yield the discriminator's loss and then the generator's."""
        low, smooth, detail, inside = stack(crops)
        estimate = self.generator(low, smooth)
        windows = [self._draw_window(crop.inside, random) for crop in crops]

        def seen(added: Tensor) -> Tensor:
            faces = inside * (smooth + added)
            return torch.stack([face[:, *at] for face, at in zip(faces, windows, strict=True)])

        real, made = seen(detail), seen(estimate)
        real_odds, made_odds = self._judge(real, made.detach())
        # The softplus of the log-odds of being real is -log(1 - D), and of their negative, -log D.
        yield softplus(-real_odds).mean() + softplus(made_odds).mean()

        _, made_odds = self._judge(real, made)
        yield (
            self.pixel_weight * squared_error(estimate, detail, inside)
            + self.content_weight * mse_loss(self.features(made), self.features(real))
            + self.adversarial_weight * softplus(-made_odds).mean()
        )

    def _judge(self, real: Tensor, made: Tensor) -> tuple[Tensor, ...]:
        """Use one batch: normalised apart, the two would lose their difference in contrast."""
        return self.discriminator(torch.cat([real, made])).chunk(2)

    def _draw_window(self, inside: Array, random: np.random.Generator) -> tuple[slice, ...]:
        """Return a window about a random sample of the face."""
        size = np.minimum(self.window, inside.shape)
        place = random.choice(np.flatnonzero(inside))
        corner = (np.unravel_index(place, inside.shape) - size // 2).clip(0, inside.shape - size)
        return tuple(map(slice, corner, corner + size))
