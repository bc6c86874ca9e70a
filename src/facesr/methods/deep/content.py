"""The first layers of a pretrained VGG, in whose features SRGAN compares faces."""

from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors import SafetensorError, safe_open
from torch import Tensor, nn

from facesr.errors import InputError, about, unknown
from facesr.storage import user_path

IMAGENET_MEAN, IMAGENET_DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
ALTERNATIVE = (
    "Set content to another VGG, such as timm/vgg16.tv_in1k, or to a .safetensors file of one"
)


class AsImageNet(nn.Module):
    """Turns grey pictures from -1 to 1 into the colour ones that VGG was trained on."""

    def forward(self, grey: Tensor) -> Tensor:
        mean, deviation = grey.new_tensor([IMAGENET_MEAN, IMAGENET_DEVIATION])[..., None, None]
        return ((grey + 1) / 2 - mean) / deviation


def content_features(source: str, layer: int) -> nn.Module:
    """Return VGG up to the activation of `layer`: 54 is the fifth block's fourth convolution."""
    with about(f"content={source}"):
        try:
            with safe_open(_locate(source), "pt") as file:
                names = [name for name in file.keys() if name.startswith("features.")]  # noqa: SIM118
                weights = {name: file.get_tensor(name) for name in names}
        except (OSError, SafetensorError) as error:
            raise InputError(f"cannot be read ({error}). {ALTERNATIVE}") from error
        return nn.Sequential(AsImageNet(), *_layers(weights, layer)).requires_grad_(False)


def _locate(source: str) -> Path:
    path = user_path(source)
    if path.suffix.lower() == ".safetensors" or path.is_file():
        return path
    try:
        return Path(hf_hub_download(source, "model.safetensors"))
    except Exception as error:  # The hub's errors and its HTTP client's share no other base.
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        raise InputError(f"cannot be had from Hugging Face ({cause}). {ALTERNATIVE}") from error


def _layers(weights: dict[str, Tensor], last: int) -> list[nn.Module]:
    """Rebuild the layers from the weights' names, whose numbers count every ReLU and pooling."""
    layers: list[nn.Module] = []
    ends, number, channels = {}, 10, 3
    while weights or not layers:
        if f"features.{len(layers)}.weight" not in weights:
            # Rounding up lets the smallest faces through.
            layers.append(nn.MaxPool2d(2, ceil_mode=True))
            number = number // 10 * 10 + 10
        own = {
            part: weights.pop(f"features.{len(layers)}.{part}", torch.empty(0))
            for part in ("weight", "bias")
        }
        filters = own["bias"].numel()
        if own["weight"].shape != (filters, channels, 3, 3):
            raise InputError(f"not a plain VGG in timm's layout. {ALTERNATIVE}")
        layers += [nn.Conv2d(channels, filters, 3, padding=1), nn.ReLU(inplace=True)]
        layers[-2].load_state_dict(own)
        number, channels = number + 1, filters
        ends[number] = len(layers)
    if last not in ends:
        raise unknown("content_layer", last, map(str, ends))
    return layers[: ends[last]]
