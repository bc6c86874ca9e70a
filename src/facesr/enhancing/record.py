"""The record of an enhancement: what went in, what was done, and how well the result agrees."""

import hashlib
from typing import Any

import numpy as np

from facesr.arrays import Array
from facesr.enhancing.sources import path_of
from facesr.enhancing.upscaling import FaceUpscaler, SmallFace
from facesr.imaging.colour import luma
from facesr.imaging.patches import Box
from facesr.imaging.points import Points
from facesr.provenance.versions import software_versions

NOTICE = (
    "Added detail is an estimate drawn from the training faces. It is not evidence of identity."
)


def describe(
    picture: object, pixels: Array, mask: object, hidden: Array, origin: str, upscaler: FaceUpscaler
) -> dict[str, Any]:
    """Return JSON data on all but the faces. `origin` is where their points came from."""
    options, (height, width) = upscaler.options, hidden.shape
    return {
        "notice": NOTICE,
        "input": _source(picture, pixels)
        | {"width": width, "height": height, "frame": options.frame},
        "mask": None if mask is None else _source(mask, hidden),
        "scale": options.scale,
        "blur": options.blur,
        "noise": "measured" if options.noise is None else options.noise,
        "method": upscaler.name,
        "settings": upscaler.method.plain(),
        "training_set": upscaler.training and upscaler.training.description,
        "versions": software_versions(),
        "points_from": origin,
    }


def describe_face(
    points: Points, box: Box, small: SmallFace, result: Array, bicubic: Array
) -> dict[str, Any]:
    """`result` and `bicubic` are the enlargements of `small`, shrunk again."""
    blocks = small.corruption.quantisation

    def error(again: Array) -> float:
        difference = luma((again - small.pixels)[None])[0, small.inside]
        return round(float(np.sqrt(np.mean(difference**2))), 3)

    return {
        "points": points.xy.tolist(),
        "layout": points.layout,
        "eye_distance": round(points.eye_distance, 2),
        "box": {"left": box[1].start, "top": box[0].start}
        | {"width": small.shape[1], "height": small.shape[0]},
        "hidden_pixels": int(small.hidden.sum()),
        "noise": round(small.corruption.noise, 2),
        "jpeg_steps": blocks and blocks.steps.tolist(),
        "shrunk_again_rmse": {"result": error(result), "bicubic": error(bicubic)},
    }


def _source(source: object, values: Array) -> dict[str, Any]:
    if file := path_of(source):
        with file.open("rb") as content:
            return {"path": str(file), "sha256": hashlib.file_digest(content, "sha256").hexdigest()}
    return {"path": None, "sha256": hashlib.sha256(values.tobytes()).hexdigest()}
