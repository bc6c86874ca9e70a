"""The names in a folder: which are pictures, which are left there by systems, which are alike."""

# A `Path` for each name would take longer than listing them.
# ruff: noqa: PTH118

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from unicodedata import normalize

# With those of cameras and telephones, so that they are rejected aloud rather than overlooked.
SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".jp2", ".bmp", ".gif", ".tif", ".tiff", ".webp"),
    *(".pgm", ".ppm", ".pnm", ".avif", ".heic", ".heif", ".jxl", ".dng", ".cr2", ".nef", ".arw"),
)
LITTER = {"__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information"}


def is_litter(name: str) -> bool:
    return name.startswith(".") or name in LITTER


def folded(name: str) -> str:
    """Return a path as Windows and macOS would compare it."""
    return normalize("NFD", name).replace("\\", "/").casefold()


def walk(
    root: Path, failed: Callable[[OSError], None] | None = None, skipped: Iterable[Path] = ()
) -> Iterator[tuple[str, list[str], list[str]]]:
    """Like `os.walk`, but sorted, and without litter or the `skipped` folders.

    Links are followed, unless they lead back to or above a folder on the way to them.
    """
    barred, ways = set(map(_real, skipped)), {str(root): [_real(root)]}
    for parent, folders, files in os.walk(root, onerror=failed, followlinks=True):
        way, entered = ways.pop(parent), []
        for name in sorted(folders):
            real = _real(path := os.path.join(parent, name))
            if not (is_litter(name) or real in barred or any(f.startswith(real) for f in way)):
                ways[path] = [*way, real]
                entered.append(name)
        folders[:] = entered
        yield parent, folders, sorted(name for name in files if not is_litter(name))


def _real(folder: Path | str) -> str:
    """With a closing separator, so that only what lies within it starts the same."""
    return os.path.join(os.path.realpath(folder), "")
