from pathlib import Path

from facesr.faces import FaceSet
from facesr.pipeline.exchange import read_results


def run(low: Path, faces: Path, folder: str) -> None:
    probes = FaceSet.load(low)
    probes.showing(read_results(Path(folder), probes)).save(faces)
