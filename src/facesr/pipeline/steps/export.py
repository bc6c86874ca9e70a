import json
from pathlib import Path

import numpy as np
from PIL import Image

from facesr.arrays import to_bytes
from facesr.faces import FaceSet
from facesr.pipeline.exchange import file_stems
from facesr.reporting.formats import write_csv
from facesr.storage import atomic, write_text


def run(files: list[Path], listing: Path, folders: list[str], by_fold: bool) -> None:
    """Write each set of faces into its folder, beside a `listing` of every file."""
    rows, home = list[tuple[str, str, str]](), listing.parent
    # Users may keep files of their own here, so only what an earlier export wrote is deleted.
    ledger = home / f".{listing.stem}.json"
    for stale in json.loads(ledger.read_bytes()) if ledger.exists() else ():
        (home / stale).unlink(missing_ok=True)
    for folder, faces in zip(folders, map(FaceSet.load, files), strict=True):
        # One fold's probes are another's training faces, so folds share no folder.
        tops = [f"fold{fold}/" if by_fold and faces.folds.any() else "" for fold in faces.folds]
        stems, images = file_stems(faces.names), list(faces.images)
        paths = [f"{top}{folder}/{stem}.png" for top, stem in zip(tops, stems, strict=True)]
        rows += zip(paths, faces.names, faces.subjects, strict=True)
        if faces.hidden is not None:
            rows.append((f"masks/{Path(folder).name}.png", "", ""))
            images.append(255 * faces.hidden)
        write_text(ledger, json.dumps([path for path, _, _ in rows]))
        for (path, _, _), image in zip(rows[-len(images) :], images, strict=True):
            with atomic(home / path) as file:
                Image.fromarray(to_bytes(image)).save(file, compress_level=1)
    write_csv(listing, dict(zip(("file", "picture", "subject"), np.transpose(rows), strict=True)))
