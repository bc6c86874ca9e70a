"""The first layers of a pretrained VGG, in whose features SRGAN compares faces."""

import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor, nn

from facesr.errors import InputError, about, unknown
from facesr.methods.deep.pretrained import ALTERNATIVE, locate

IMAGENET_MEAN, IMAGENET_DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class AsImageNet(nn.Module):
    """Turns grey pictures from -1 to 1 into the colour ones that VGG was trained on."""

    def forward(self, grey: Tensor) -> Tensor:
        mean, deviation = grey.new_tensor([IMAGENET_MEAN, IMAGENET_DEVIATION])[..., None, None]
        return ((grey + 1) / 2 - mean) / deviation


def content_features(source: str, layer: int) -> nn.Module:
    """Return VGG up to the activation of `layer`: 54 is the fifth block's fourth convolution."""
    with about(f"content={source}"):
        try:
            with safe_open(locate(source), "pt") as file:
                names = [name for name in file.keys() if name.startswith("features.")]  # noqa: SIM118
                weights = {name: file.get_tensor(name) for name in names}
        except (OSError, SafetensorError) as error:
            raise InputError(f"cannot be read ({error}). {ALTERNATIVE}") from error
        return nn.Sequential(AsImageNet(), *_layers(weights, layer)).requires_grad_(False)


def _layers(weights: dict[str, Tensor], last: int) -> list[nn.Module]:
    """Rebuild the layers from the weights' names, whose numbers count every ReLU and pooling."""
    layers: list[nn.Module] = []
    ends, number, channels = {}, 10, 3
    while weights or not layers:
        if f"features.{len(layers)}.weight" not in weights:
            # Rounding up lets the smallest faces through.
            layers.append(nn.MaxPool2d(2, ceil_mode=True))
            number = number // 10 * 10 + 10
        parameters = {
            part: weights.pop(f"features.{len(layers)}.{part}", torch.empty(0))
            for part in ("weight", "bias")
        }
        filters = parameters["bias"].numel()
        if parameters["weight"].shape != (filters, channels, 3, 3):
            raise InputError(f"not a plain VGG in timm's layout. {ALTERNATIVE}")
        layers += [nn.Conv2d(channels, filters, 3, padding=1), nn.ReLU(inplace=True)]
        layers[-2].load_state_dict(parameters)
        number, channels = number + 1, filters
        ends[number] = len(layers)
    if last not in ends:
        raise unknown("content_layer", last, map(str, ends))
    return layers[: ends[last]]
