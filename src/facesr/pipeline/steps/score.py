from pathlib import Path

from facesr.evaluation.quality import quality_scores
from facesr.faces import FaceSet
from facesr.storage import write_columns


def run(faces: Path, truth: Path, scores: Path) -> None:
    upscaled, originals = FaceSet.load(faces), FaceSet.load(truth)
    measures = quality_scores(upscaled.images, originals.images, originals.region)
    write_columns(scores, {"image": upscaled.names, "subject": upscaled.subjects} | measures)
