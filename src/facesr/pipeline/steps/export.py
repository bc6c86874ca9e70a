import json
from pathlib import Path

import numpy as np
from PIL import Image

from facesr.arrays import to_bytes
from facesr.faces import FaceSet
from facesr.pipeline.exchange import file_stems
from facesr.reporting.formats import write_table
from facesr.storage import atomic, write_text


def run(files: list[Path], listing: Path, folders: list[str]) -> None:
    """Write each set of faces into its folder, beside a `listing` of every file."""
    rows, home = list[tuple[str, str, str]](), listing.parent
    # Users may keep files of their own here, so only what an earlier export wrote is deleted.
    ledger = home / f".{listing.stem}.json"
    for stale in json.loads(ledger.read_bytes()) if ledger.exists() else ():
        (home / stale).unlink(missing_ok=True)
    for folder, faces in zip(folders, map(FaceSet.load, files), strict=True):
        places = [f"{folder}/fold{fold}" if faces.folds.any() else folder for fold in faces.folds]
        paths = [f"{a}/{b}.png" for a, b in zip(places, file_stems(faces.names), strict=True)]
        rows += zip(paths, faces.names, faces.subjects, strict=True)
        write_text(ledger, json.dumps([path for path, _, _ in rows]))
        for path, face in zip(paths, faces.images, strict=True):
            with atomic(home / path) as file:
                Image.fromarray(to_bytes(face)).save(file, compress_level=1)
    write_table(listing, dict(zip(("file", "picture", "subject"), np.transpose(rows), strict=True)))
