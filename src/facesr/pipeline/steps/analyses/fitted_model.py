from pathlib import Path
from typing import Any

from facesr.faces import FaceSet
from facesr.pipeline.folds import model_file, models_by_fold


def run(models: Path, low: Path, model: Path, settings: dict[str, Any]) -> None:
    """Save the run's own `model`, with all of its settings, and any other folds' beside it."""
    folds = FaceSet.load(low).folds
    # The first fold comes last, so that its file shows the others to be there.
    for fitted, numbers in reversed(list(models_by_fold(models, folds, settings))):
        fitted.save(model_file(model, folds[numbers[0]]))
