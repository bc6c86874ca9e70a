import time
from pathlib import Path
from typing import Any

import numpy as np

from facesr.arrays import to_bytes
from facesr.faces import FaceSet
from facesr.methods import CONVENTIONS, METHODS
from facesr.methods.framework.aligned_dictionary import AlignedDictionary
from facesr.methods.framework.model import Model
from facesr.pipeline.folds import members


def run(
    train: Path,
    low: Path,
    faces: Path,
    method: str,
    settings: dict[str, Any],
    degradation: dict[str, Any],
    conventions: str,
    train_faces: int | None,
    ready: Path | None = None,
) -> None:
    """Fit the method anew for each probe, on training faces warped to the probe's landmarks."""
    training, probes = FaceSet.load(train), FaceSet.load(low)
    assert training.landmarks is not None
    assert probes.landmarks is not None
    some = members(training, 0, train_faces)
    dictionary = AlignedDictionary(training.images[some], training.landmarks[some])
    variant = METHODS.create(method, **settings)
    task = CONVENTIONS.create(conventions, degradation=degradation, shape=probes.shape)
    large = np.empty((len(probes), *probes.shape, *probes.images.shape[3:]), np.uint8)
    start = time.process_time()
    for face, small, landmarks in zip(large, probes.images, probes.landmarks, strict=True):
        model = Model(method, variant, task, dictionary.fit(variant, task, landmarks))
        face[:] = to_bytes(model.upscale(small[None], probes.hidden))[0]
    probes.showing(large, time.process_time() - start).save(faces)
