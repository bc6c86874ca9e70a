"""Applying a picture's ICC profile, which is judged by what it does and never by its name."""

from contextlib import suppress
from functools import lru_cache
from io import BytesIO
from typing import Any

import numpy as np
from PIL import Image

from facesr.arrays import Array, to_bytes

# The many sRGB profiles in use differ by their rounding, which moves a colour by up to this.
SAME_LEVELS = 2
LEVELS = np.arange(256, dtype=np.uint8)


def colours_in_srgb(image: Image.Image) -> Image.Image:
    """Return a colour picture in mode RGB. Without a usable profile it counts as sRGB."""
    mode = "CMYK" if image.mode == "CMYK" else "RGB"
    if image.mode != "LAB" and (transform := _transform(_profile_of(image), mode)):
        return transform.apply(image.convert(mode))
    return image.convert("RGB")


def greys_in_srgb(levels: Array, image: Image.Image) -> Array:
    """Return a grey picture's `levels`, from 0 to 255 but perhaps fractional, as bytes of sRGB."""
    # Some programs leave a colour profile on a picture that they have made grey.
    for mode in ("L", "RGB"):
        if transform := _transform(_profile_of(image), mode):
            ramp = transform.apply(Image.fromarray(LEVELS[None]).convert(mode))
            curve = np.asarray(ramp.convert("L"))[0]
            if levels.dtype == np.uint8:
                return curve[levels]
            return to_bytes(np.interp(levels, LEVELS, curve))
    return levels if levels.dtype == np.uint8 else to_bytes(levels)


def _profile_of(image: Image.Image) -> bytes:
    profile = image.info.get("icc_profile")
    return profile if isinstance(profile, bytes) else b""


@lru_cache(32)
def _transform(profile: bytes, mode: str) -> Any:
    """Return the transform from this profile to sRGB, or None if it would change nothing."""
    if not profile:
        return None
    from PIL import ImageCms

    with suppress(OSError, ImageCms.PyCMSError):  # A damaged profile, or another mode's.
        source, srgb = ImageCms.ImageCmsProfile(BytesIO(profile)), ImageCms.createProfile("sRGB")
        # Optimised, a grey curve is sampled too coarsely for its steep start.
        flags = ImageCms.Flags.NOOPTIMIZE if mode == "L" else ImageCms.Flags.NONE
        transform = ImageCms.buildTransform(source, srgb, mode, "RGB", flags=flags)
        chart = _chart().convert(mode)
        change = np.asarray(transform.apply(chart), int) - np.asarray(chart.convert("RGB"))
        if mode == "CMYK" or np.abs(change).max() > SAME_LEVELS:
            return transform
    return None


def _chart() -> Image.Image:
    """Return all greys and some colours, but none so pure that rounding would move it far."""
    colours = 48 + 40 * np.indices((5, 5, 5), np.uint8).reshape(3, -1).T
    return Image.fromarray(np.vstack([np.tile(LEVELS[:, None], 3), colours])[None])
