from pathlib import Path

import numpy as np

from facesr.arrays import in_chunks
from facesr.evaluation.quality import quality_scores
from facesr.faces import FaceSet
from facesr.pipeline.chunks import CHUNK
from facesr.storage import write_columns


def run(faces: Path, truth: Path, scores: Path) -> None:
    upscaled, originals = FaceSet.load(faces), FaceSet.load(truth)
    pairs = zip(*(in_chunks(each.images, CHUNK) for each in (upscaled, originals)), strict=True)
    parts = [quality_scores(ours, true, originals.region) for ours, true in pairs]
    measures = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    write_columns(scores, {"image": upscaled.names, "subject": upscaled.subjects} | measures)
