from pathlib import Path
from typing import Any

from facesr.evaluation.identification import roc_curve
from facesr.faces import FaceSet
from facesr.pipeline.gallery import look_up
from facesr.storage import save_archive


def run(
    enrolled: Path, faces: Path, curve: Path, recogniser: str, settings: dict[str, Any]
) -> None:
    """Match the (n, H, W) `faces` with every picture of the `enrolled` gallery, for a ROC `curve`.

    It is saved as the arrays `false_accepts` and `verified`, with a point for each true pair.
    """
    probes = FaceSet.load(faces)
    distances, gallery = look_up(probes, enrolled, recogniser, settings)
    save_archive(curve, {}, roc_curve(distances, probes.subjects, gallery))
