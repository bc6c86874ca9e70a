"""Finding a set's files, whatever folders its owner wrapped them in."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from facesr.datasets.base import MissingSetError
from facesr.errors import InputError
from facesr.imaging.names import walk


@dataclass(frozen=True)
class LicensedSet:
    """A licensed set, which lies under `data / key`."""

    key: str
    title: str
    address: str

    def folder(self, data: Path) -> Path:
        if message := self.missing(data):
            raise MissingSetError(message)
        return data / self.key

    def missing(self, data: Path) -> str | None:
        """Return what to tell the user, if the set is not there."""
        if any((folder := data / self.key).glob("[!.]*")):
            return None
        return f"{self.title} is missing. Apply for it at {self.address} and unpack it in {folder}"

    def incomplete(self, data: Path, what: str) -> InputError:
        return InputError(
            f"{data / self.key}: found no {what}. "
            f"Unpack all of {self.title} there, and keep the names of its files and folders"
        )


def find(folder: Path, name: str, skip: str = "") -> list[Path]:
    """Return what is called `name` under `folder`, sorted, without looking in it or in `skip`.

    Both are regular expressions for a whole name, in any letter case. Links are followed.
    """
    wanted = re.compile(name, re.IGNORECASE).fullmatch
    unwanted = re.compile(skip, re.IGNORECASE).fullmatch
    found, seen = list[tuple[str, str]](), set[str]()
    for parent, folders, files in walk(folder):
        if (real := os.path.realpath(parent)) not in seen:  # Two links may lead to one folder.
            seen.add(real)
            found += [(parent, entry) for entry in filter(wanted, folders + files)]
        folders[:] = [entry for entry in folders if not (wanted(entry) or unwanted(entry))]
    return [Path(*parts) for parts in sorted(found)]


def by_stem(paths: list[Path]) -> dict[str, Path]:
    """Index files as the sets' lists name them, where case and extension are unreliable."""
    return {stem(path.name): path for path in paths}


def stem(listed: str) -> str:
    """Return the lower-case name without folders, of either slash, and without extensions."""
    return listed.replace("\\", "/").rpartition("/")[2].partition(".")[0].lower()


def locate(files: dict[str, Path], listed: str, listing: Path) -> Path:
    if stem(listed) not in files:
        raise InputError(f"{listing}: lists {listed}, which is not among the set's pictures")
    return files[stem(listed)]
