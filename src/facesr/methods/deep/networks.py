"""The networks. Each takes (n, 1, rows, columns) tensors, with grey levels from -1 to 1."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from facesr.methods.deep.whitening import whitening

# Detail is a small part of the range. Scaling it lets one learning rate suit every layer.
DETAIL_SCALE = 0.1


class WhitenedConv(nn.Conv2d):
    """A first layer whose filters are learnt in a basis where patches are uncorrelated.

    It computes nothing that a plain convolution cannot. But nearly all of a patch's variance is
    in its brightness and slope, which in the plain basis drown the gradient of finer patterns.
    """

    basis: Tensor

    def __init__(self, filters: int, size: int, padding: int = 0) -> None:
        super().__init__(1, filters, size, padding=padding, padding_mode="replicate")
        self.register_buffer("basis", torch.eye(size**2))

    def whiten(self, images: Tensor) -> None:
        patches = functional.unfold(self._padded(images), self.weight.shape[2:]).cpu()
        self.basis.copy_(torch.tensor(whitening(patches.transpose(0, 1).flatten(1).numpy())))

    def forward(self, images: Tensor) -> Tensor:
        filters = (self.weight.flatten(1) @ self.basis).view_as(self.weight)
        features = functional.conv2d(self._padded(images), filters, self.bias)
        return features.contiguous(memory_format=torch.channels_last)

    def _padded(self, images: Tensor) -> Tensor:
        return functional.pad(images, [int(self.padding[0])] * 4, self.padding_mode)


class Upscaler(nn.Module):
    """A network that predicts the residual of bicubic interpolation, on a `FineGrid`.

    It takes `low`, (n, 1, h, w), and `smooth`, their interpolation with `margin` more samples on
    each side, and returns (n, 1, h * factor, w * factor).
    """

    factor: int
    margin = 0

    def prepare(self, low: Tensor, smooth: Tensor) -> None:
        """Look at some training crops before the first step."""


class ThreeLayers(Upscaler):
    """SRCNN's network: 64 filters of 9x9, 32 of `mapping` pixels a side, and one of 5x5."""

    def __init__(self, factor: int, mapping: int) -> None:
        super().__init__()
        self.factor, self.margin = factor, 4 + mapping // 2 + 2
        self.first = WhitenedConv(64, 9)
        self.rest = nn.Sequential(
            nn.ReLU(inplace=True),
            nn.Conv2d(64, 32, mapping),
            nn.ReLU(inplace=True),
            silent(nn.Conv2d(32, 1, 5)),
        )

    def prepare(self, low: Tensor, smooth: Tensor) -> None:
        self.first.whiten(smooth)

    def forward(self, low: Tensor, smooth: Tensor) -> Tensor:
        return DETAIL_SCALE * self.rest(self.first(smooth))


class Residual(nn.Sequential):
    """Layers whose output is added to their input."""

    def forward(self, features: Tensor) -> Tensor:
        return features + super().forward(features)


class SRResNet(Upscaler):
    """SRGAN's generator: residual blocks on the small face, and then pixel shuffles.

    Up to two shuffles double the size. The last layer shuffles by whatever remains of `factor`,
    so that a small pixel costs about the same at every scale.
    """

    def __init__(self, factor: int, blocks: int, width: int) -> None:
        super().__init__()
        self.factor = factor
        self.first = WhitenedConv(width, 9, padding=4)
        trunk = [
            Residual(conv(width, width), nn.PReLU(), conv(width, width)) for _ in range(blocks)
        ]
        layers: list[nn.Module] = [nn.PReLU(), Residual(*trunk, conv(width, width))]
        doubled, narrow = math.gcd(factor, 4), math.ceil(width / 2)
        for _ in range(doubled // 2):
            layers += [_tiled(conv(width, 4 * narrow), 2), nn.PixelShuffle(2), nn.PReLU()]
            width = narrow
        rest = factor // doubled
        self.rest = nn.Sequential(*layers, silent(conv(width, rest**2)), nn.PixelShuffle(rest))

    def prepare(self, low: Tensor, smooth: Tensor) -> None:
        self.first.whiten(low)

    def forward(self, low: Tensor, smooth: Tensor) -> Tensor:
        return DETAIL_SCALE * self.rest(self.first(low))


class Discriminator(nn.Sequential):
    """Gives the log-odds that each part of a picture is real. Every second layer halves it."""

    def __init__(self, width: int) -> None:
        layers: list[nn.Module] = [conv(1, width), nn.LeakyReLU(0.2)]
        for growth, stride in (1, 2), (2, 1), (1, 2), (2, 1), (1, 2):
            convolution = nn.Conv2d(width, width * growth, 3, stride, padding=1, bias=False)
            width *= growth
            layers += [convolution, nn.BatchNorm2d(width), nn.LeakyReLU(0.2)]
        super().__init__(*layers, nn.Conv2d(width, 1, 1))


def conv(inputs: int, outputs: int) -> nn.Conv2d:
    return nn.Conv2d(inputs, outputs, 3, padding=1)


def silent(layer: nn.Module) -> nn.Module:
    """Zero a last layer, so that training starts from bicubic interpolation."""
    for values in layer.parameters():
        nn.init.zeros_(values)
    return layer


@torch.no_grad()
def _tiled(layer: nn.Conv2d, factor: int) -> nn.Conv2d:
    """Start the filters that a shuffle puts side by side alike, or they draw a chequerboard."""
    for values in layer.parameters():
        values.copy_(values[:: factor**2].repeat_interleave(factor**2, dim=0))
    return layer
