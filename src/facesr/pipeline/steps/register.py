from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from facesr.datasets import DATASETS
from facesr.datasets.base import checksum
from facesr.datasets.views import View
from facesr.faces import MIRRORED, FaceSet
from facesr.imaging.colour import stack_faces
from facesr.storage import data_folder


def run(
    ready: Path,
    faces: Path,
    dataset: str,
    settings: dict[str, Any],
    role: str,
    view: dict[str, Any],
) -> None:
    source, seen = DATASETS.create(dataset, **settings), View(**view)
    source.obtain(data_folder())  # Again, in case the download was deleted since.
    pictures = source.pictures(data_folder(), role)
    distinct = {picture.name: picture for picture in pictures}  # Folds share pictures.
    made = {name: list(seen.faces(source, picture)) for name, picture in distinct.items()}
    images, landmarks = zip(*(face for p in pictures for face in made[p.name]), strict=True)
    listing = "".join(f"{name} {checksum(picture.path)}\n" for name, picture in distinct.items())
    endings = ["", MIRRORED][: 1 + seen.mirror]
    FaceSet(
        stack_faces(images),
        names=np.array([picture.name + ending for picture in pictures for ending in endings]),
        subjects=np.repeat([picture.subject for picture in pictures], len(endings)),
        folds=np.repeat([picture.fold for picture in pictures], len(endings)),
        groups=np.repeat([picture.group for picture in pictures], len(endings)),
        checksum=sha256(listing.encode()).hexdigest(),
        shape=images[0].shape[:2],
        landmarks=np.array(landmarks) if seen.side else None,
        region=seen.region,
    ).save(faces)
