"""Files that appear whole or not at all, and the array archive behind models and face sets."""

import csv
import json
import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp
from typing import Any
from zipfile import BadZipFile

import numpy as np
from platformdirs import user_cache_path

from facesr.arrays import Arrays
from facesr.errors import InputError

PathLike = str | os.PathLike[str]


def cache_folder() -> Path:
    """Return where to keep what can be made again, outside any experiment."""
    return Path(os.environ.get("FACESR_CACHE") or user_cache_path("facesr")).expanduser()


@contextmanager
def atomic(target: PathLike) -> Iterator[Path]:
    """Yield a path for a file or folder, which becomes `target` if the block succeeds."""
    target = Path(target)
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(mkdtemp(prefix=".partial-", dir=target.parent))
    try:
        yield scratch / target.name
        (scratch / target.name).replace(target)
    finally:
        shutil.rmtree(scratch)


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
    try:
        with Path(source).open("rb") as file:
            arrays = dict(np.lib.npyio.NpzFile(file, allow_pickle=False))
        return dict(json.loads(arrays.pop("__header__").item())), arrays
    except OSError as error:
        raise InputError(f"{source}: {error.strerror or 'damaged file'}") from error
    except (
        BadZipFile,
        EOFError,
        KeyError,
        RuntimeError,
        TypeError,
        ValueError,
        zlib.error,
    ) as error:
        raise InputError(f"{source}: damaged, or not written by facesr ({error})") from error
