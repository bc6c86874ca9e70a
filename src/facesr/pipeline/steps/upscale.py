import time
from pathlib import Path
from typing import Any

import numpy as np

from facesr.arrays import METHOD_CHUNK, in_chunks, to_bytes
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
    probes = FaceSet.load(low)
    if models:
        parts = models_by_chunk(models, probes.folds, settings)
    else:
        task = CONVENTIONS.create(conventions, degradation=degradation, shape=probes.shape)
        model = Model(method, METHODS.create(method, **settings), task, {})
        parts = ((model, numbers) for numbers in in_chunks(np.arange(len(probes)), METHOD_CHUNK))
    large = np.empty((len(probes), *probes.shape, *probes.images.shape[3:]), np.uint8)
    seconds = 0.0
    for model, numbers in parts:
        if not seconds:
            model.upscale(probes.images[:1], probes.hidden)  # Loads code, which is not to be timed.
        start = time.process_time()
        large[numbers] = to_bytes(model.upscale(probes.images[numbers], probes.hidden))
        seconds += time.process_time() - start
    probes.showing(large, seconds).save(faces)
