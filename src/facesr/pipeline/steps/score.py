from pathlib import Path
from typing import Any

from facesr.evaluation import METRICS
from facesr.evaluation.quality import quality_scores
from facesr.faces import FaceSet
from facesr.storage import write_columns


def run(faces: Path, truth: Path, scores: Path, metrics: list[tuple[str, dict[str, Any]]]) -> None:
    """Compare the (n, H, W) upscaled `faces` with the `truth`, in a column for each metric."""
    upscaled, originals = FaceSet.load(faces), FaceSet.load(truth)
    chosen = {name: METRICS.create(name, **settings) for name, settings in metrics}
    columns = quality_scores(upscaled.images, originals.images, originals.region, chosen)
    write_columns(scores, {"image": upscaled.names, "subject": upscaled.subjects} | columns)
