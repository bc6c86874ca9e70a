from pathlib import Path
from typing import Any

import numpy as np

from facesr.arrays import Array
from facesr.faces import FaceSet
from facesr.imaging.degradation import Degradation
from facesr.methods.framework.model import fit
from facesr.methods.framework.task import Pairs
from facesr.pipeline.folds import members, model_file


def run(
    train: Path,
    models: Path,
    method: str,
    settings: dict[str, Any],
    degradation: dict[str, Any],
    conventions: str,
    train_faces: int | None,
    validation: Path | None = None,
    more: Path | None = None,
    ready: Path | None = None,
) -> None:
    """Fit the method on each fold's (n, H, W) faces in `train`, and write a model for each.

    `more` are further training faces, and `train_faces` is the most that are used. A method that
    tunes itself does so on `validation`. `models` is the first fold's file.
    """
    training = FaceSet.load(train).joined(FaceSet.load(more)) if more else FaceSet.load(train)
    held_out = FaceSet.load(validation) if validation else None
    # The first fold comes last, so that its file shows the others to be there.
    for fold in np.unique(training.folds)[::-1]:
        fit(
            method,
            _faces(training, fold, train_faces),
            Degradation(**degradation),
            validation=_faces(held_out, fold) if held_out else None,
            region=training.region,
            conventions=conventions,
            **settings,
        ).save(model_file(models, fold))


def _faces(faces: FaceSet, fold: int, count: int | None = None) -> Array | Pairs:
    chosen = members(faces, fold, count)
    return faces.images[chosen] if faces.small is None else Pairs(faces.images, faces.small)[chosen]
