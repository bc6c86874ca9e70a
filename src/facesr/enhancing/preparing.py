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
from facesr.imaging.points import Points
from facesr.imaging.registration import EYE_DISTANCE, warp
from facesr.imaging.resize import mirror_indices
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
# The code that decides what the prepared faces look like.
CODE = ("enhancing/preparing.py", "enhancing/points.py", "imaging/*.py", "datasets/*.py")


class Listing(NamedTuple):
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
    file = cache_folder() / f"faces-{sha256(os.fsencode(name)).hexdigest()[:16]}.npz"
    state, arrays = _state(pictures), {}
    with suppress(InputError):  # Missing or damaged.
        header, kept = load_archive(file)
        arrays = kept if header == {"state": state} else {}
    if arrays.keys() != {"images", "landmarks"}:
        arrays = _prepare(dataset, pictures)
        with suppress(OSError):  # A cache that cannot be written only costs time.
            save_archive(file, {"state": state}, arrays)
    images, landmarks = arrays["images"], arrays["landmarks"]
    digest = sha256(images.tobytes() + landmarks.tobytes()).hexdigest()
    counts = {"faces": len(images), "available": available, "rejected": len(rejected)}
    people = np.unique([picture.subject for picture in pictures], return_inverse=True)[1]
    description = {"source": name, **counts, "sha256": digest}
    return TrainingFaces(images, landmarks, people, description, files, rejected)


def _listing(source: str) -> Listing:
    data = cache_folder()
    if source.lower() == "orl":
        orl = DATASETS.create("orl")
        # Everyone is tested in one fold or another.
        return Listing("orl", orl, orl.pictures(data, "gallery") + orl.pictures(data, "probe"), {})
    if source.lower() == "lfw":
        # Where the workflow keeps it, but never a download into whichever folder one is in.
        if os.environ.get(DATA_VARIABLE) or (data_folder() / "lfw").is_dir():
            data = data_folder()
        lfw = DATASETS.create("lfw")
        lfw.obtain(data)
        return Listing("lfw", lfw, lfw.pictures(data, "train"), {})
    from facesr.datasets.custom.dataset import CustomDataset

    if not (path := user_path(source)).exists():
        raise InputError(f"the training faces should be orl, lfw, a folder or a manifest: {source}")
    own = CustomDataset(path=path)
    return Listing(str(path.absolute()), own, own.usable(data), own.unusable(data))


def _state(pictures: list[Picture]) -> str:
    state, package = sha256(), Path(__file__).parents[1]
    for module in sorted(module for pattern in CODE for module in package.glob(pattern)):
        state.update(module.read_bytes())
    for picture in pictures:
        with suppress(OSError):  # Reading it will say what is wrong.
            status = picture.path.stat()
            state.update(f"{picture.name!r} {status.st_size} {status.st_mtime_ns}".encode())
        state.update(np.asarray(picture.landmarks, float).tobytes())
    return state.hexdigest()


def _prepare(dataset: Dataset, pictures: list[Picture]) -> dict[str, Array]:
    refuse_another_edition(pictures, [p.pinned and checksum(p.path) for p in pictures])
    faces = []
    for picture in tqdm(pictures, "Preparing training faces", delay=1, leave=False, disable=None):
        image = dataset.read(picture)
        with about(picture.path):
            faces.append(_cut(image, Points.of(dataset.landmarks(picture, image))))
    all_have_68 = all(points.layout == "68" for _, points in faces)
    landmarks = [points.xy if all_have_68 else points.anchors for _, points in faces]
    return {"images": np.array([image for image, _ in faces]), "landmarks": np.array(landmarks)}


def _cut(image: Array, points: Points) -> tuple[Array, Points]:
    """Return a square around the face, and its points there."""
    step = points.size / EYE_DISTANCE
    step = 1 if 0.75 <= step <= 1.25 else step  # Resampling would only blur a face of that size.
    corner = np.round(points.anchors.mean(axis=0) - step * (SIDE - 1) / 2).astype(int)
    # Mirrored beyond the picture's edge, since repeated pixels would be streaks to learn from.
    along = np.arange(round(step * SIDE) + 1)
    columns, rows = (
        mirror_indices(at + along, length)
        for at, length in zip(corner, image.shape[1::-1], strict=True)
    )
    grey = luma(image[np.ix_(rows, columns)][None])[0]
    face = (
        to_bytes(grey[:SIDE, :SIDE]) if step == 1 else warp(grey, np.eye(3, 2) * step, (SIDE,) * 2)
    )
    return face, Points(points.layout, (points.xy - corner) / step)
