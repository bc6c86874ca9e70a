from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from facesr.arrays import Array
from facesr.datasets import DATASETS
from facesr.datasets.base import Picture, checksum
from facesr.datasets.views import View
from facesr.faces import MIRRORED, FaceSet
from facesr.imaging.colour import stack_faces
from facesr.imaging.landmarks import anchors
from facesr.storage import data_folder


def run(
    ready: Path,
    faces: Path,
    dataset: str,
    settings: dict[str, Any],
    role: str,
    view: dict[str, Any],
    fold: int | None,
) -> None:
    """Cut out the faces of one role's pictures, as the `view` asks, and save them as a FaceSet."""
    source, seen = DATASETS.create(dataset, **settings), View(**view)
    source.obtain(data_folder())  # Again, in case the download was deleted since.
    pictures = [p for p in source.pictures(data_folder(), role) if fold in (None, p.fold)]
    distinct = {picture.name: picture for picture in pictures}  # Folds share pictures.
    made = {name: list(seen.faces(source, picture)) for name, picture in distinct.items()}
    images, landmarks = zip(*(face for p in pictures for face in made[p.name]), strict=True)
    listing = "".join(f"{name} {checksum(picture.path)}\n" for name, picture in distinct.items())
    endings = ["", MIRRORED][: 1 + seen.mirror]
    as_they_are = source.registered_already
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
        anchors=np.array([_anchors(picture) for picture in pictures]) if as_they_are else None,
        originals=np.array([str(picture.path) for picture in pictures]) if as_they_are else None,
    ).save(faces)


def _anchors(picture: Picture) -> Array:
    return np.full((3, 2), np.nan) if picture.landmarks is None else anchors(picture.landmarks)
