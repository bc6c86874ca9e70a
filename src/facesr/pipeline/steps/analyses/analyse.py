from pathlib import Path
from typing import Any

import numpy as np

from facesr.evaluation.metric import MetricInfo
from facesr.faces import FaceSet
from facesr.methods.framework.task import Pairs
from facesr.methods.ne_hrm import NeighbourEmbeddingHRM
from facesr.methods.parts.neighbourhoods import measure_neighbourhoods
from facesr.pipeline.folds import models_by_chunk
from facesr.storage import write_columns

METHOD = "ne_hrm"
SCORES = {
    "preserved_low": MetricInfo("Neighbours kept by the small patch"),
    "preserved_high": MetricInfo("Neighbours kept by the first estimate"),
    "error_low": MetricInfo("RMSE of NE-LRM", higher_is_better=False),
    "error_high": MetricInfo("RMSE of NE-HRM", higher_is_better=False),
    "misfit_neighbours": MetricInfo("Misfit of NE-HRM", higher_is_better=False),
    "misfit_support": MetricInfo("Misfit of the sparse support", higher_is_better=False),
}


def run(models: Path, low: Path, truth: Path, scores: Path, settings: dict[str, Any]) -> None:
    """Measure, for each probe, how well each manifold keeps its true patches' neighbours."""
    probes, method = FaceSet.load(low), NeighbourEmbeddingHRM(**settings)
    pairs = Pairs(FaceSet.load(truth).images, probes.images)
    columns = {"image": probes.names, "subject": probes.subjects}
    for model, numbers in models_by_chunk(models, probes.folds, settings):
        measures = measure_neighbourhoods(method, model.arrays, pairs[numbers], model.task)
        for name, values in measures.items():
            columns.setdefault(name, np.empty(len(probes)))[numbers] = values
    write_columns(scores, columns)
