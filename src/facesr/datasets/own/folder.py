"""Listing a folder that has a subfolder for each person."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from facesr.datasets.own import entry
from facesr.datasets.own.entry import SIDES, Entry, refuse_too_many, role_named, spellings
from facesr.errors import InputError
from facesr.imaging.names import SUFFIXES, is_litter


def read_folder(root: Path, data: Path) -> list[Entry]:
    """Return the pictures at any depth. The first folder on the way to one names its subject.

    If all of those folders are named after roles, as in train/ and test/, the second does.
    """
    # The other datasets are not people, even if `data` lies in this folder.
    walk = _walk(str(root), (), frozenset({str(root), str(data.resolve())}))
    found = list(islice(walk, entry.MOST_PICTURES + 1))
    refuse_too_many(len(found), root)
    roles = {top: role_named(top) for top in {folders[0] for _, folders in found if folders}}
    by_role = set(roles.values()) <= set(SIDES)
    subjects = ["".join(folders[1:2] if by_role else folders[:1]) for _, folders in found]
    spelt = spellings(subjects)
    return [
        Entry(path, spelt[subject], roles[folders[0]] if by_role and folders else "")
        for (path, folders), subject in zip(found, subjects, strict=True)
    ]


def _walk(
    folder: str, way: tuple[str, ...], barred: frozenset[str]
) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yield each picture with the folders on the way to it. Links are followed, but not round."""
    try:
        with os.scandir(folder) as listing:
            items = [item for item in listing if not is_litter(item.name)]
        subfolders = {item.name for item in items if item.is_dir()}
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from None
    for item in items:
        if item.name not in subfolders:
            if item.name.lower().endswith(SUFFIXES):
                yield item.path, way
        elif (real := os.path.realpath(item) if item.is_symlink() else item.path) not in barred:
            yield from _walk(item.path, (*way, item.name), barred | {real})
