from pathlib import Path

import numpy as np
from PIL import Image

from facesr.arrays import to_bytes
from facesr.faces import FaceSet
from facesr.pipeline.exchange import file_stems
from facesr.reporting.formats import write_csv
from facesr.storage import atomic


def run(files: list[Path], listing: Path, folders: list[list[str]], by_fold: bool) -> None:
    """Write each set of faces in `files` as PNG pictures, beside a `listing` of them all.

    `folders` has each set's folder, and the tag that ends its pictures' names.
    """
    rows = list[tuple[str, str, str]]()
    for (folder, tag), faces in zip(folders, map(FaceSet.load, files), strict=True):
        # One fold's probes are another's training faces, so folds share no folder.
        tops = [f"fold{fold}/" if by_fold and faces.folds.any() else "" for fold in faces.folds]
        stems, images = file_stems(faces.names), list(faces.images)
        paths = [f"{top}{folder}/{stem}{tag}.png" for top, stem in zip(tops, stems, strict=True)]
        rows += zip(paths, faces.names, faces.subjects, strict=True)
        if faces.hidden is not None:
            rows.append((f"masks/{Path(folder).name}.png", "", ""))
            images.append(255 * faces.hidden)
        for (path, _, _), image in zip(rows[-len(images) :], images, strict=True):
            with atomic(listing.parent / path) as file:
                Image.fromarray(to_bytes(image)).save(file, compress_level=1)
    write_csv(listing, dict(zip(("file", "picture", "subject"), np.transpose(rows), strict=True)))
