from pathlib import Path
from typing import Any

import numpy as np

from facesr.faces import FaceSet
from facesr.imaging.colour import luma
from facesr.methods.ssr2 import SSR2
from facesr.pipeline.folds import models_by_chunk
from facesr.storage import save_archive

METHOD = "ssr2"


def run(models: Path, low: Path, codes: Path, settings: dict[str, Any]) -> None:
    """Write every coefficient of the probes' SSR2 codes."""
    probes, method = FaceSet.load(low), SSR2(**settings)
    values = [
        method.codes(model.arrays, luma(probes.images[numbers]), model.task).ravel()
        for model, numbers in models_by_chunk(models, probes.folds, settings)
    ]
    save_archive(codes, {}, {"values": np.concatenate(values)})
