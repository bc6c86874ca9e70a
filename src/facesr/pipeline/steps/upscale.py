import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from facesr.arrays import METHOD_CHUNK, Array, Arrays, in_chunks, to_bytes
from facesr.faces import FaceSet
from facesr.methods import CONVENTIONS, METHODS
from facesr.methods.framework.model import Model
from facesr.pipeline.folds import models_by_chunk


def run(
    low: Path,
    faces: Path,
    method: str,
    settings: dict[str, Any],
    degradation: dict[str, Any],
    conventions: str,
    models: Path | None = None,
    ready: Path | None = None,
) -> None:
    """Upscale the (n, h, w) probes in `low` to (n, H, W) `faces`, each with its fold's model.

    A method that learns nothing has no `models`. The CPU time is saved with the faces.
    """
    probes, variant = FaceSet.load(low), METHODS.create(method, **settings)
    task = CONVENTIONS.create(conventions, degradation=degradation, shape=probes.shape)
    parts: Iterable[tuple[Arrays, Array]]
    if models:
        parts = (
            (model.arrays, numbers) for model, numbers in models_by_chunk(models, probes.folds)
        )
    else:
        parts = (({}, numbers) for numbers in in_chunks(np.arange(len(probes)), METHOD_CHUNK))
    large = np.empty((len(probes), *probes.shape, *probes.images.shape[3:]), np.uint8)
    seconds = 0.0
    for arrays, numbers in parts:
        model = Model(method, variant, task, arrays)
        if not seconds:
            model.upscale(probes.images[:1], probes.hidden)  # Loads code, which is not to be timed.
        start = time.process_time()
        large[numbers] = to_bytes(model.upscale(probes.images[numbers], probes.hidden))
        seconds += time.process_time() - start
    probes.showing(large, seconds).save(faces)
