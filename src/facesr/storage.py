"""Files that appear whole or not at all, and the array archive behind models and face sets."""

import csv
import errno
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile

import numpy as np
from platformdirs import user_cache_path

from facesr.arrays import Array, Arrays
from facesr.errors import InputError, WriteError

PathLike = str | os.PathLike[str]
PARTIAL = ".partial-"
# No array of an archive may have these names. The last two are arguments of `np.savez`.
RESERVED_NAMES = {"__header__", "file", "allow_pickle"}
# Jobs get the data folder from here, not from their settings, so that moving it reruns nothing.
DATA_VARIABLE = "FACESR_DATA"


def user_path(path: PathLike) -> Path:
    """Expand a leading ~. Unlike `Path.expanduser`, this leaves ~typo to be a missing file."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def data_folder() -> Path:
    return user_path(os.environ.get(DATA_VARIABLE) or "data")


def cache_folder() -> Path:
    """Return where to keep what can be made again, outside any experiment."""
    return user_path(os.environ.get("FACESR_CACHE") or user_cache_path("facesr"))


@contextmanager
def atomic(target: PathLike) -> Iterator[Path]:
    """Yield a path for a file or folder, which becomes `target` if the block succeeds.

    Of several writers, on any machines, the last to finish wins. One that is killed leaves only a
    hidden folder, which nothing reads.
    """
    target = Path(target)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory("", PARTIAL, target.parent, ignore_cleanup_errors=True) as scratch:
            draft = Path(scratch, target.name)
            yield draft
            (_place_folder if draft.is_dir() else _place_file)(draft, target)
    except WriteError:
        raise
    except OSError as error:
        name = Path(*(part for part in target.parts if not part.startswith(PARTIAL)))
        failure = WriteError(f"{name} cannot be written: {error.strerror or error}")
        failure.strerror = error.strerror
        raise failure from error


def _place_file(draft: Path, target: Path) -> None:
    # Or a machine that stops could keep the name without the contents.
    with draft.open("rb+") as file:
        os.fsync(file.fileno())
    draft.replace(target)


def _place_folder(draft: Path, target: Path) -> None:
    """No rename replaces a folder, so an old one is moved out of the way, whole."""
    for attempt in count():
        try:
            draft.replace(target)
            return
        except OSError as error:
            if error.errno not in (errno.ENOTEMPTY, errno.EEXIST):
                raise
        with suppress(FileNotFoundError):  # Another writer has just done the same.
            target.replace(draft.with_name(f"{draft.name}.{attempt}"))


def write_text(target: PathLike, text: str) -> None:
    with atomic(target) as path:
        path.write_text(text, encoding="utf-8", newline="\n")


def write_columns(target: PathLike, columns: Arrays) -> None:
    """Write equally long arrays as the columns of a CSV file."""
    with atomic(target) as path, path.open("w", encoding="utf-8", newline="") as file:
        rows = zip(*(column.tolist() for column in columns.values()), strict=True)
        csv.writer(file, lineterminator="\n").writerows([list(columns), *rows])


def save_archive(target: PathLike, header: dict[str, Any], arrays: Arrays) -> None:
    """Write a NumPy .npz archive: the arrays, and `header` as JSON under the name `__header__`."""
    with atomic(target) as path, path.open("wb") as file:
        contents: dict[str, Any] = {"__header__": json.dumps(header), **arrays}
        np.savez(file, **contents)


def load_archive(source: PathLike) -> tuple[dict[str, Any], Arrays]:
    """Return the header and the arrays that `save_archive` wrote."""
    try:
        with ZipFile(source) as archive:
            names = archive.namelist()
            arrays = {name.removesuffix(".npy"): _read_array(archive, name) for name in names}
        return dict(json.loads(arrays.pop("__header__").item())), arrays
    except OSError as error:
        raise InputError(f"{source}: {error.strerror or 'damaged file'}") from error
    except Exception as error:  # The parsers of ZIP, .npy and JSON fail in a dozen ways.
        raise InputError(f"{source}: damaged, or not written by facesr ({error})") from error


def _read_array(archive: ZipFile, name: str) -> Array:
    with archive.open(name) as member:
        array = np.lib.format.read_array(member, allow_pickle=False)
        # ZIP's checksum is checked at a member's end, which a damaged shape or type may not reach.
        if member.read(1):
            raise ValueError(f"{name} is longer than its array")
        return array
