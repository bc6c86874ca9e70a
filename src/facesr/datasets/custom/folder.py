"""Listing a folder that has a subfolder for each person."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from facesr.datasets.custom import entry
from facesr.datasets.custom.entry import SIDES, Entry, fold, refuse_too_many, role_named, spellings
from facesr.errors import InputError
from facesr.imaging.names import SUFFIXES, walk

FIRST_NAMES = {"val", "dev"}  # Roles too, but only among other roles.


def read_folder(root: Path, data: Path) -> list[Entry]:
    """Return the pictures at any depth. The first folder on the way to one names its subject.

    If all of those folders are named after roles, as in train/ and test/, the second does.
    """
    found = list(islice(_pictures(root, data), entry.MOST_PICTURES + 1))
    refuse_too_many(len(found), root)
    roles = {top: role_named(top) for top in {folders[0] for _, folders in found if folders}}
    by_role = _are_roles(root, roles)
    subjects = ["".join(folders[1:2] if by_role else folders[:1]) for _, folders in found]
    spelt = spellings(subjects)
    return [
        Entry(path, spelt[subject], roles[folders[0]] if by_role and folders else "")
        for (path, folders), subject in zip(found, subjects, strict=True)
    ]


def _are_roles(root: Path, roles: dict[str, str]) -> bool:
    """Taken for people, train/ and test/ would put one person on both sides of the split."""
    others = sorted(top for top, role in roles.items() if role not in SIDES)
    named = sorted(top for top in roles.keys() - others if fold(top) not in FIRST_NAMES)
    if others and named:
        raise InputError(
            f"{root}: the folder {named[0]} is named after a role, but not so "
            f"{', '.join(others[:10])}. Name all after roles, or none, or move those elsewhere"
        )
    return not others


def _pictures(root: Path, data: Path) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yield each picture with the folders on the way to it."""

    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: {error.strerror}") from None

    # The other datasets are not people, even if `data` lies in this folder.
    for folder, _, files in walk(root, refuse, [data]):
        way = Path(folder).parts[len(root.parts) :]
        yield from ((folder + os.sep + f, way) for f in files if f.lower().endswith(SUFFIXES))
