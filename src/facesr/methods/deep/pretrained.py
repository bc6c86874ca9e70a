"""Where the weights of a pretrained VGG lie: in the user's file, or in Hugging Face's cache."""

from pathlib import Path

from facesr.errors import InputError
from facesr.storage import user_path

WEIGHTS = "model.safetensors"
ALTERNATIVE = (
    "Set content to another VGG, such as timm/vgg16.tv_in1k, or to a .safetensors file of one"
)


def is_local(source: str) -> bool:
    """Whether `source` names a file, and not a model on Hugging Face."""
    path = user_path(source)
    return path.suffix.lower() == ".safetensors" or path.is_file()


def locate(source: str) -> Path:
    """Return the file of weights. The network is used only if the cache does not hold them."""
    if is_local(source):
        return user_path(source)
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(source, WEIGHTS)
        return Path(cached if isinstance(cached, str) else hf_hub_download(source, WEIGHTS))
    except Exception as error:  # The hub's errors and its HTTP client's share no other base.
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        raise InputError(f"cannot be had from Hugging Face ({cause}). {ALTERNATIVE}") from error
