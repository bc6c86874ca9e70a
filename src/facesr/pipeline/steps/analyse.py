from pathlib import Path
from typing import Any

import numpy as np

from facesr.faces import FaceSet
from facesr.methods.framework.task import Pairs
from facesr.methods.ne_hrm import NeighbourEmbeddingHRM
from facesr.methods.parts.neighbourhoods import measure_neighbourhoods
from facesr.pipeline.folds import models_by_chunk
from facesr.storage import write_columns


def run(models: Path, low: Path, truth: Path, scores: Path, settings: dict[str, Any]) -> None:
    probes, method = FaceSet.load(low), NeighbourEmbeddingHRM(**settings)
    pairs = Pairs(FaceSet.load(truth).images, probes.images)
    columns = {"image": probes.names, "subject": probes.subjects}
    for model, own in models_by_chunk(models, probes.folds):
        measures = measure_neighbourhoods(method, model.arrays, pairs[own], model.task)
        for name, values in measures.items():
            columns.setdefault(name, np.empty(len(probes)))[own] = values
    write_columns(scores, columns)
