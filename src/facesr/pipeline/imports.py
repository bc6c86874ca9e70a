"""What a user's code imports as it runs, which reading its source cannot always tell.

A paper's code may add to `sys.path` inside a function, or import a module by a computed name. So a
job that runs such code lists what it loaded, beside its results, and the next plan checks the list.
"""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import time_ns
from typing import Any

from facesr.provenance.code import is_library, module_digest
from facesr.provenance.digests import digest
from facesr.provenance.versions import holds_libraries, library_versions
from facesr.storage import write_text

LIST = "imports.json"


def imports_stamp(slot: Path) -> str:
    """Return a stamp for a job's version, which changes when anything on its slot's list has."""
    with suppress(OSError, ValueError):
        listed = json.loads((slot / LIST).read_bytes())
        now = _state(listed["files"], listed["libraries"])
        return listed["stamp"] if now == listed["state"] else now
    return ""


@contextmanager
def listing_imports(slot: Path, stamp: str) -> Iterator[None]:
    """List what the block imports, for the job whose version has this stamp."""
    before, started = set(sys.modules), time_ns()
    executed = set[str]()  # Source that is run by its path never enters `sys.modules`.

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "exec":
            executed.add(getattr(arguments[0], "co_filename", ""))

    sys.addaudithook(note)
    yield
    installed = [f for f in map(Path, sys.path) if holds_libraries(f)] + [Path(os.__file__).parent]
    loose = (f for f in map(Path, [*executed]) if not any(map(f.is_relative_to, installed)))
    files, libraries = {os.path.relpath(file) for file in loose if file.is_file()}, set[str]()
    for name in sys.modules.keys() - before:
        if (package := name.partition(".")[0]) != "facesr" and is_library(package):
            libraries.add(package)
        elif (file := getattr(sys.modules[name], "__file__", None)) and Path(file).is_file():
            # From here, so that another folder which shares the cache checks its own copy.
            files.add(os.path.relpath(file))
    edited = any(Path(file).stat().st_ctime_ns > started for file in files)
    lists = {"files": sorted(files), "libraries": sorted(libraries)}
    state = "" if edited else _state(**lists)
    write_text(slot / LIST, json.dumps(lists | {"state": state, "stamp": stamp}))


def _state(files: list[str], libraries: list[str]) -> str:
    return digest([module_digest(Path(file)) for file in files], library_versions(libraries))
