from pathlib import Path
from typing import Any

import numpy as np

from facesr.evaluation.identification import identification_scores
from facesr.faces import FaceSet
from facesr.pipeline.gallery import look_up
from facesr.storage import write_columns


def run(
    enrolled: Path, faces: Path, scores: Path, recogniser: str, settings: dict[str, Any]
) -> None:
    """Match the (n, H, W) `faces` with the `enrolled` gallery, and write each one's rank and AUC.

    Only probes whose subject is in the gallery are scored: in a closed set, all of them.
    """
    probes = FaceSet.load(faces)
    distances, gallery = look_up(probes, enrolled, recogniser, settings)
    known = np.isin(probes.subjects, gallery)
    measures = identification_scores(distances[known], probes.subjects[known], gallery)
    named = {f"{recogniser}_{measure}": values for measure, values in measures.items()}
    write_columns(scores, {"image": probes.names[known], "subject": probes.subjects[known]} | named)
