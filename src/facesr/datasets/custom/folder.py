"""Listing a folder that has a subfolder for each person."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from facesr.datasets.custom import listing
from facesr.datasets.custom.listing import (
    SIDES,
    ListedPicture,
    canonical_name,
    refuse_too_many,
    role_named,
    spellings,
)
from facesr.datasets.custom.outputs import enhanced_pictures, is_output
from facesr.errors import InputError
from facesr.imaging.names import SUFFIXES, walk

FIRST_NAMES = {"val", "dev"}  # Roles too, but only among other roles.


def read_folder(root: Path, data: Path) -> list[ListedPicture]:
    """Return the pictures at any depth. The first folder on the way to one names its subject.

    If all of those folders are named after roles, as in train/ and test/, the second does.
    """
    found = list(islice(_pictures(root, data), listing.MOST_PICTURES + 1))
    refuse_too_many(len(found), root)
    roles = {top: role_named(top) for top in {folders[0] for _, folders in found if folders}}
    by_role = _are_roles(root, roles)
    subjects = ["".join(folders[1:2] if by_role else folders[:1]) for _, folders in found]
    spelt = spellings(subjects)
    return [
        ListedPicture(path, spelt[subject], roles[folders[0]] if by_role and folders else "")
        for (path, folders), subject in zip(found, subjects, strict=True)
    ]


def _are_roles(root: Path, roles: dict[str, str]) -> bool:
    """Taken for people, train/ and test/ would put one person on both sides of the split."""
    others = sorted(top for top, role in roles.items() if role not in SIDES)
    named = sorted(top for top in roles.keys() - others if canonical_name(top) not in FIRST_NAMES)
    if others and named:
        raise InputError(
            f"{root}: the folder {named[0]} is named after a role, but not so "
            f"{', '.join(others[:10])}. Name all after roles, or none, or move those elsewhere"
        )
    return not others


def _pictures(root: Path, data: Path) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yield each picture with the folders on the way to it, but none of facesr's own making."""

    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: {error.strerror}") from None

    datasets = os.path.realpath(data)
    for folder, subfolders, files in walk(root, refuse):
        way = Path(folder).parts[len(root.parts) :]
        if way and is_output(Path(folder), subfolders + files):
            subfolders.clear()
            continue
        if way and os.path.realpath(folder) == datasets:
            subfolders.clear()
        results = enhanced_pictures(folder, files)
        names = (name for name in files if name.lower().endswith(SUFFIXES) and name not in results)
        yield from ((folder + os.sep + name, way) for name in names)
