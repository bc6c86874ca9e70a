"""Keeping the pictures that one dataset holds out from being trained on through another."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from facesr.datasets.base import (
    ROLE_GROUPS,
    Dataset,
    MissingSetError,
    Picture,
    picture_states,
)
from facesr.datasets.copies.keypoints import FaceView, face_view
from facesr.datasets.copies.search import find_copies
from facesr.errors import InputError
from facesr.provenance.digests import digest
from facesr.storage import cache_folder

TRAINING, VALIDATION, TEST = ROLE_GROUPS
MOST_LISTED = 10


def refuse_shared_pictures(tested: Dataset, training: Dataset, data: Path) -> None:
    """Raise `InputError` if `training` would learn from a picture of `tested`, or from a copy.

    Names cannot tell this once one of the two is the user's, so the pixels are compared. While
    either awaits its download nothing is checked: call this again once both are there.
    """
    if tested.built_in and training.built_in:
        return
    if tested.awaits_download(data) or training.awaits_download(data):
        return
    held_out = _pictures(tested, data, TEST + VALIDATION)
    learnt = _pictures(training, data, (*TRAINING, "validation_probe"))
    if not (held_out and learnt):
        return
    roles, pictures = zip(*held_out, *learnt, strict=True)
    sets = ["tested"] * len(held_out) + ["training"] * len(learnt)

    def view(number: int) -> FaceView:
        return _face_view(tested if number < len(held_out) else training, pictures[number])

    states = [
        *picture_states([(p.path, p.landmarks) for _, p in held_out], tested.registered_already),
        *picture_states([(p.path, p.landmarks) for _, p in learnt], training.registered_already),
    ]
    name = digest([(type(each).__name__, each.plain()) for each in (tested, training)], str(data))
    leaks = [
        f"{pictures[first].path} ({roles[first]}) and {pictures[second].path} ({roles[second]})"
        for first, second in find_copies(states, sets, view, cache_folder() / "copies" / name)
        if not (roles[first] in VALIDATION and roles[second] in VALIDATION)
    ]
    if leaks:
        more = [f"and {len(leaks) - MOST_LISTED} more"] * (len(leaks) > MOST_LISTED)
        head = (
            "the training set has pictures that the tested set holds out, or copies of them. "
            "Remove them from one of the two, or train on another set. The same picture is in:"
        )
        raise InputError("\n  ".join([head, *leaks[:MOST_LISTED], *more]))


def _pictures(dataset: Dataset, data: Path, roles: Sequence[str]) -> list[tuple[str, Picture]]:
    """Return each picture of these roles once, with the first role that it has in any fold."""
    found: dict[Path, tuple[str, Picture]] = {}
    for role in roles:
        with suppress(MissingSetError):  # What is not on disk is not used.
            for picture in dataset.pictures(data, role):
                found.setdefault(picture.path, (role, picture))
    return list(found.values())


def _face_view(dataset: Dataset, picture: Picture) -> FaceView:
    image = dataset.read(picture)
    if dataset.registered_already:
        return face_view(image, None)
    if picture.landmarks is not None and len(picture.landmarks) in (3, 68):
        return face_view(image, picture.landmarks)
    return face_view(image, dataset.landmarks(picture, image))
