"""Digests of what files hold. A file is read again only after something has happened to it."""

# A `Path` for each of ten thousand pictures would take longer than all the rest.
# ruff: noqa: PTH100, PTH116, PTH120, PTH123

import hashlib
import os
import stat
import time
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from facesr.errors import InputError
from facesr.provenance.digests import LENGTH, digest, recall, remember
from facesr.storage import PathLike, user_path

MOST_FILES = 500_000  # In a folder that a setting names.
# A file's times move in ticks of up to two seconds, so a newer one could change again unnoticed.
SETTLED_NANOSECONDS = 2 * 10**9
# What programs leave in a folder as they run, which is no part of its content.
BY_PRODUCTS = {".git", "__pycache__", ".snakemake", ".venv"}


def content_digests(paths: Iterable[PathLike]) -> list[str]:
    """Return the start of each file's SHA-256, or "" for one that cannot be read.

    A digest is remembered with the file's size, inode, time of modification and time of change.
    Programs such as `unzip` and `cp -p` can set the first three, but none can set the last.
    """
    files = [os.path.abspath(path) for path in paths]
    name = f"contents/{digest(os.path.dirname(os.path.commonprefix(files)))}"  # noqa: RUF071
    known, settled = _recalled(name), time.time_ns() - SETTLED_NANOSECONDS
    digests, learnt = [], False
    for file in files:
        try:
            status = os.stat(file)
            state = f"{status.st_size} {status.st_ino} {status.st_mtime_ns} {status.st_ctime_ns}"
            earlier_state, content = known.get(file, ("", ""))
            if state != earlier_state:
                content = file_digest(file) if stat.S_ISREG(status.st_mode) else ""
                if status.st_ctime_ns < settled:
                    known[file], learnt = [state, content], True
        except OSError:
            content = ""
        digests.append(content)
    if learnt:
        remember(name, known)
    return digests


def named_files(settings: Any) -> list[Path]:
    """Return every file that a value names, itself or by a folder, in JSON data of any depth."""
    if isinstance(settings, dict | list):
        values = settings.values() if isinstance(settings, dict) else settings
        return [file for value in values for file in named_files(value)]
    # `os.path` answers False for text that is too long to be a path, where `Path` raises.
    if not (isinstance(settings, str) and settings and os.path.exists(path := user_path(settings))):  # noqa: PTH110
        return []
    files = list(islice(_files_in(path), MOST_FILES + 1)) if path.is_dir() else [path]
    if len(files) > MOST_FILES:
        raise InputError(f"{path}: a folder that a setting names may hold {MOST_FILES:,} files")
    return files


def files_digest(files: list[Path]) -> str:
    """Return one digest of these files' names and contents."""
    return digest(list(map(str, files)), content_digests(files))


def settings_stamp(settings: Any) -> str:
    """Return a digest of all the files that settings name, such as a network's weights."""
    return files_digest(named_files(settings))


def _files_in(folder: Path) -> Iterator[Path]:
    seen = {Path("results").resolve()}  # A run must not outdate itself by writing its results.
    for parent, folders, files in os.walk(folder, followlinks=True):
        seen.add(Path(parent).resolve())
        unseen = (name for name in sorted(folders) if Path(parent, name).resolve() not in seen)
        folders[:] = [name for name in unseen if name not in BY_PRODUCTS]
        yield from (Path(parent, name) for name in sorted(files))


@cache
def _recalled(name: str) -> dict[str, list[str]]:
    return recall(name) or {}


def file_digest(file: PathLike) -> str:
    """Return the start of one file's SHA-256, read afresh."""
    with open(file, "rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()[:LENGTH]
