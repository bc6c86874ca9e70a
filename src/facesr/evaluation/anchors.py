"""Where the eyes and mouth are in each face of a set, for recognisers that align faces themselves.

They are never looked for in an upscaled face: each method's result is cut as its original is.
"""

import logging
from contextlib import suppress
from pathlib import Path

import numpy as np
from filelock import FileLock

from facesr.arrays import Array
from facesr.errors import InputError, about
from facesr.faces import FaceSet
from facesr.imaging import shapefree
from facesr.imaging.crop_detector import landmarks_of_crop
from facesr.imaging.detector import models
from facesr.imaging.landmarks import anchors, check_inside, turn
from facesr.imaging.reading import read_image
from facesr.provenance.code import code_digest
from facesr.provenance.digests import digest, recall, remember
from facesr.provenance.files import content_digests
from facesr.storage import cache_folder

# Faces count as sharing a frame if nine in ten lie this near the median, in eye distances.
SAME_FRAME = 0.2
GIVE_LANDMARKS = "give the eyes and mouth in a manifest's columns"


def find_anchors(faces: FaceSet) -> Array | None:
    """Return the (n, 3, 2) left eye, right eye and mouth, or None for faces on the template."""
    if faces.region is not None:
        generic = anchors(shapefree.generic_face().landmarks[:, :2])
        return np.tile(generic, (len(faces), 1, 1))
    if faces.anchors is None or faces.originals is None:
        return None
    found = faces.anchors.copy()
    bare = np.isnan(found[:, 0, 0])
    for points, file in zip(faces.anchors[~bare], faces.originals[~bare], strict=True):
        with about(file):
            check_inside(points, faces.shape)
            if abs(turn(*points)) < 1:
                raise InputError("the eyes and mouth lie on one line")
    if bare.any():
        found[bare] = _detected(faces.originals[bare].tolist())
    # Some name the eyes as the viewer does, and some as the person.
    found = np.array([points[[1, 0, 2]] if turn(*points) < 0 else points for points in found])
    return _completed(found, faces.originals)


def _detected(files: list[str]) -> Array:
    """Return the detector's anchors, or NaN. Of the jobs that need them, only the first looks."""
    name = f"anchors/{digest(code_digest((__name__,)), content_digests(files))}"
    lock = FileLock(cache_folder() / f"{name}.lock")
    with suppress(OSError, NotImplementedError):  # Without a lock, each job looks for itself.
        lock.acquire()
    try:
        if not (found := recall(name)):
            remember(name, found := _detect(files))
    finally:
        lock.release()
    return np.array(found, float)


def _detect(files: list[str]) -> list[list[list[float]]]:
    try:
        models()
    except InputError as error:
        raise InputError(
            f"a deep recogniser must know where the face is, and {len(files)} aligned pictures, "
            f"such as {files[0]}, have no landmarks. To find them, {error}. Or {GIVE_LANDMARKS}"
        ) from None
    found = (landmarks_of_crop(read_image(Path(file))) for file in files)
    return [[[np.nan] * 2] * 3 if points is None else anchors(points).tolist() for points in found]


def _completed(found: Array, files: Array) -> Array:
    """Put a face that was missed where the others are, if those are all in one place."""
    missed = np.isnan(found[:, 0, 0])
    if not missed.any():
        return found
    which = f"the detector finds no face in {', '.join(files[missed][:5])}"
    which += f" and {missed.sum() - 5} more" * bool(missed.sum() > 5)
    if missed.mean() < 0.5:
        usual = np.median(found[~missed], axis=0)
        distances = np.linalg.norm(found[~missed] - usual, axis=2).mean(axis=1)
        if np.quantile(distances, 0.9) < SAME_FRAME * np.linalg.norm(usual[1] - usual[0]):
            logging.getLogger(__name__).warning("%s; it is taken to lie as the others do", which)
            return np.where(missed[:, None, None], usual, found)
    raise InputError(f"{which}. For a deep recogniser, {GIVE_LANDMARKS}, or remove those pictures")
