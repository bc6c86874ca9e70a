"""Reading and writing manifests: tables with a row for each picture."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import TypeVar

import numpy as np
from pydantic import FiniteFloat, TypeAdapter, ValidationError

from facesr.arrays import Array
from facesr.datasets.custom.entry import SIDES, Entry, fold, refuse_too_many, role_named, spellings
from facesr.datasets.custom.locating import locator
from facesr.datasets.tables import number, read_table
from facesr.errors import InputError, about, unknown

S = TypeVar("S")
T = TypeVar("T")

ANCHORS = [f"{part}_{axis}" for part in ("left_eye", "right_eye", "mouth") for axis in "xy"]
OPTIONAL = ["role", "group", "points", *ANCHORS]
LARGEST_FILE = 2**30
PLAIN_NUMBERS = TypeAdapter(list[FiniteFloat])  # Quicker at reading them than NumPy.
# A spreadsheet would run a cell that starts so, unless an apostrophe comes first.
GUARDED = re.compile(r"'+[=+\-@]")


def read_manifest(path: Path) -> tuple[list[Entry], list[str]]:
    """Return an entry for each good row, and all that is wrong with the others."""
    if path.stat().st_size > LARGEST_FILE:
        raise InputError(f"{path}: larger than {LARGEST_FILE // 2**30} GB; is it a manifest?")
    table = read_table(path, ["path", "subject"])
    refuse_too_many(len(table), path)
    header = list(next(iter(table.values()), ()))
    with about(path):
        _check_header(header)
    blank = dict.fromkeys(["split", *OPTIONAL], "")
    rows = {
        line: blank | {name: _unguarded(cell) for name, cell in row.items()}
        for line, row in table.items()
    }
    subjects, groups = (spellings(row[c] for row in rows.values()) for c in ("subject", "group"))
    locate, role_in = locator(str(path.parent.resolve())), cache(_role)
    nameless = {subject for subject in subjects if not fold(subject)}
    entries, problems, lines = list[Entry](), list[str](), dict[str, int]()
    for line, row in rows.items():
        faults = ["no subject"] if row["subject"] in nameless else []
        file = _attempt(faults, locate, row["path"])
        if file and lines.setdefault(file, line) != line:
            faults.append(f"{row['path']} is on line {lines[file]} too")
        role = _attempt(faults, role_in, (row["role"], row["split"]))
        points = _attempt(faults, _landmarks, row)
        problems += [f"line {line}: {fault}" for fault in faults]
        if file and not faults:
            subject, group = subjects[row["subject"]], groups[row["group"]]
            entries.append(Entry(file, subject, role or "", group, points, line))
    return entries, problems


def manifest_columns(entries: Sequence[Entry]) -> dict[str, list[str]]:
    """Return a manifest that reads back as these entries, wherever it is saved."""
    columns = {
        name: [getattr(entry, name) for entry in entries]
        for name in ("path", "subject", "role", "group")
    }
    columns["points"] = [_written(entry.landmarks) for entry in entries]
    return {
        name: [f"'{cell}" if GUARDED.match(cell) else cell for cell in cells]
        for name, cells in columns.items()
    }


def _written(points: Array | None) -> str:
    values = [] if points is None else points.ravel().tolist()
    return " ".join(repr(value).removesuffix(".0") for value in values)


def _unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and GUARDED.match(cell) else cell


def _attempt(faults: list[str], read: Callable[[S], T], cell: S) -> T | None:
    try:
        return read(cell)
    except InputError as error:
        faults.append(str(error))
        return None


def _check_header(header: list[str]) -> None:
    """Other columns are the user's own, but a misspelt one of ours must not pass for such."""
    absent = [name for name in OPTIONAL if name not in header]
    if 0 < len(lacking := [name for name in ANCHORS if name in absent]) < len(ANCHORS):
        raise InputError(f"has some columns of landmarks, but not {', '.join(lacking)}")
    for name in header:
        if name not in OPTIONAL and (near := get_close_matches(name, absent, 1, cutoff=0.88)):
            raise InputError(f"call the column {name} '{near[0]}', or something less like it")


def _role(cells: tuple[str, str]) -> str:
    """Of the columns role and split, one may give the side and the other the role on it."""
    roles = {role: cell for cell in cells if (role := role_named(cell))}
    for role in roles.keys() - SIDES:
        raise unknown("role", roles[role], SIDES)
    exact = [role for role in roles if role != SIDES[role]]
    if len(exact) > 1 or len({SIDES[role] for role in roles}) > 1:
        raise InputError(f"its role is {cells[0]}, but its split is {cells[1]}")
    return [*exact, *roles, ""][0]


def _landmarks(row: dict[str, str]) -> Array | None:
    named = [row[name] for name in ANCHORS]
    if row["points"]:
        if any(named):
            raise InputError("has both points and named landmarks; keep one of them")
        with about("points"):
            values = _numbers(row["points"])
            if len(values) not in (2 * 3, 2 * 68):
                raise InputError(f"{len(values)} numbers, not 'x y x y ...' for 3 or 68 points")
        return values.reshape(-1, 2)
    if not any(named):
        return None
    if empty := [name for name in ANCHORS if not row[name]]:
        raise InputError(f"has some landmarks, but no {', '.join(empty)}")
    with about("landmarks"):
        return np.array([number(cell) for cell in named]).reshape(3, 2)


def _numbers(cell: str) -> Array:
    """Read plain numbers at once, and leave to `number` only the cells that need its care."""
    if "_" not in cell:
        with suppress(ValidationError):
            return np.array(PLAIN_NUMBERS.validate_python(cell.split()), float)
    return np.array([number(word) for word in cell.split()])
