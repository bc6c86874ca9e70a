"""Cutting the training faces out of their photographs, once, and keeping them in a cache."""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from facesr.arrays import Array, to_bytes
from facesr.datasets import DATASETS
from facesr.datasets.base import Dataset, Picture, checksum, refuse_another_edition
from facesr.enhancing.training import TrainingFaces
from facesr.errors import InputError, about
from facesr.imaging.colour import luma
from facesr.imaging.landmarks import anchors
from facesr.imaging.points import Points
from facesr.imaging.registration import EYE_DISTANCE, crop
from facesr.provenance.code import code_digest
from facesr.provenance.digests import digest
from facesr.provenance.files import content_digests
from facesr.storage import (
    DATA_VARIABLE,
    cache_folder,
    data_folder,
    load_archive,
    save_archive,
    user_path,
)

SIDE = 144
MOST_FACES = 1500  # Each is warped anew for every face that is enhanced.


class _Listing(NamedTuple):
    name: str
    dataset: Dataset
    pictures: list[Picture]
    rejected: dict[Path, str]


def training_faces(source: str) -> TrainingFaces:
    """Return the faces of "orl", "lfw", or a folder or manifest of the user's."""
    name, dataset, pictures, rejected = _listing(source)
    files = [picture.path for picture in pictures] + list(rejected)
    available = len(pictures)
    pictures = [pictures[i] for i in np.unique(np.arange(MOST_FACES) * available // MOST_FACES)]
    # One file for each source, so that changed pictures replace what was made of the old ones.
    file = cache_folder() / f"faces-{digest(name)}.npz"
    state, arrays = _state(dataset, pictures), {}
    with suppress(InputError):  # Missing or damaged.
        header, kept = load_archive(file)
        arrays = kept if header == {"state": state} else {}
    if arrays.keys() != {"images", "landmarks"}:
        arrays = _prepare(dataset, pictures)
        with suppress(OSError):  # A cache that cannot be written only costs time.
            save_archive(file, {"state": state}, arrays)
    images, landmarks = arrays["images"], arrays["landmarks"]
    content = sha256(images.tobytes() + landmarks.tobytes()).hexdigest()
    counts = {"faces": len(images), "available": available, "rejected": len(rejected)}
    people = np.unique([picture.subject for picture in pictures], return_inverse=True)[1]
    description = {"source": name, **counts, "sha256": content}
    return TrainingFaces(images, landmarks, people, description, files, rejected)


def _listing(source: str) -> _Listing:
    data = cache_folder()
    if source.lower() == "orl":
        orl = DATASETS.create("orl")
        # Everyone is tested in one fold or another.
        return _Listing("orl", orl, orl.pictures(data, "gallery") + orl.pictures(data, "probe"), {})
    if source.lower() == "lfw":
        # Where the workflow keeps it, but never a download into whichever folder one is in.
        if os.environ.get(DATA_VARIABLE) or (data_folder() / "lfw").is_dir():
            data = data_folder()
        lfw = DATASETS.create("lfw")
        lfw.obtain(data)
        return _Listing("lfw", lfw, lfw.pictures(data, "train"), {})
    from facesr.datasets.custom.dataset import CustomDataset

    if not (path := user_path(source)).exists():
        raise InputError(f"the training faces should be orl, lfw, a folder or a manifest: {source}")
    custom = CustomDataset(path=path)
    return _Listing(str(path.absolute()), custom, custom.usable(data), custom.unusable(data))


def _state(dataset: Dataset, pictures: list[Picture]) -> str:
    """Return a digest of all that the prepared faces depend on."""
    landmarks = b"".join(np.asarray(picture.landmarks, float).tobytes() for picture in pictures)
    return digest(
        code_digest((__name__, type(dataset).__module__)),
        content_digests(picture.path for picture in pictures),
        sha256(landmarks).hexdigest(),
    )


def _prepare(dataset: Dataset, pictures: list[Picture]) -> dict[str, Array]:
    refuse_another_edition(pictures, [p.pinned and checksum(p.path) for p in pictures])
    faces = []
    for picture in tqdm(pictures, "Preparing training faces", delay=1, leave=False, disable=None):
        image = dataset.read(picture)
        with about(picture.path):
            faces.append(_grey_square(image, dataset.landmarks(picture, image)))
    images, landmarks = zip(*faces, strict=True)
    if any(len(points) != 68 for points in landmarks):
        landmarks = tuple(map(anchors, landmarks))
    return {"images": np.array(images), "landmarks": np.array(landmarks)}


def _grey_square(image: Array, landmarks: Array) -> tuple[Array, Array]:
    """Return the (SIDE, SIDE) luma around a face, and its landmarks there."""
    points = Points.of(landmarks)
    step = points.size / EYE_DISTANCE  # The picture's pixels for one of the square's.
    square, moved = crop(
        image,
        points.xy,
        SIDE,
        rescale=not 0.75 <= step <= 1.25,  # That would only blur a face of nearly the right size.
        eye_distance=points.eye_distance / step,
        beyond="symmetric",  # Repeated pixels would be streaks to learn from.
    )
    return to_bytes(luma(square[None])[0]), moved
