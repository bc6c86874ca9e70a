from pathlib import Path
from typing import Any

from facesr.errors import InputError
from facesr.evaluation.mix_ups import find_mix_up
from facesr.faces import FaceSet
from facesr.imaging.degradation import Degradation
from facesr.pipeline.exchange import read_results


def run(low: Path, faces: Path, folder: str, tag: str, degradation: dict[str, Any]) -> None:
    """Read another program's (H, W) result for each of the small probes in `low`, as `faces`.

    The files in `folder` are named after the probes, with the `tag` that their export gave them.
    """
    probes = FaceSet.load(low)
    results = read_results(Path(folder), probes, tag)
    if mistake := find_mix_up(results, probes.images, Degradation(**degradation)):
        raise InputError(f"{folder}: the results {mistake}")
    probes.showing(results).save(faces)
