"""Telling what facesr wrote from the user's pictures, by its contents and never by name alone."""

import json
import os
from contextlib import suppress
from pathlib import Path

RUN_MARK = ".facesr.json"
# What shows a folder of results that has no mark, such as a committed one.
RUN_CONTENTS = {"config.yaml", "summary.csv", "dataset", "export", "figures", "logs", "tables"}
LARGEST_RECORD = 2**24


def is_output(folder: Path, names: list[str]) -> bool:
    """Whether facesr made this folder, which holds these files and folders."""
    if "claims" in names and folder.name == "cache":
        return True
    # Pictures that lie directly in results/ or data/ are those of a person of that name.
    results = folder.parents[1] if folder.parent.name == "reference" else folder.parent
    return (
        (folder / RUN_MARK).exists()
        or (not RUN_CONTENTS.isdisjoint(names) and (results / "cache/claims").exists())
        or (folder.parent.name == "data" and any(folder.parent.glob("surveys/*.npz")))
    )


def enhanced_pictures(folder: str, names: list[str]) -> set[str]:
    """Return the names that the records of `facesr enhance` in this folder list as its results."""
    results = set[str]()
    for record in (Path(folder + os.sep + name) for name in names if name.endswith(".json")):
        with suppress(OSError, ValueError, KeyError, TypeError, RecursionError):  # Not a record.
            if record.stat().st_size < LARGEST_RECORD and b'"facesr"' in (
                text := record.read_bytes()
            ):
                results.update(json.loads(text)["outputs"])
    return results
