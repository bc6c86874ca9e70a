"""Finding the file that a manifest names, as the system that the manifest was typed on would."""

# A `Path` for each row would take longer than all the rest.
# ruff: noqa: PTH111, PTH113, PTH118, PTH208

import os
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from facesr.errors import InputError
from facesr.imaging.names import folded


def file_finder(folder: str) -> Callable[[str], str]:
    """Return a function from a cell to its file, whatever its slashes, case and Unicode form."""

    @cache
    def contents(parent: str) -> dict[str, list[str]]:
        names = defaultdict[str, list[str]](list)
        with suppress(OSError):
            for name in os.listdir(parent):
                names[folded(name)].append(name)
        return names

    def on_disk(path: str) -> str:
        parent, name = os.path.split(path)
        if not name or os.path.lexists(path):
            return path
        parent = on_disk(parent)
        alike = contents(parent).get(folded(name), [])
        return os.path.join(parent, alike[0] if len(alike) == 1 else name)

    def locate(cell: str) -> str:
        if not cell:
            raise InputError("no path")
        if os.path.isfile(path := os.path.normpath(os.path.join(folder, cell))):
            return path
        path = os.path.normpath(os.path.join(folder, os.path.expanduser(cell.replace("\\", "/"))))
        if path.count(os.sep) < 100 and os.path.isfile(found := on_disk(path)):
            return found
        raise InputError(f"no file {path}")

    return locate
