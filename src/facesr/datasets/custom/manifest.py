"""Reading and writing manifests: tables with a row for each picture."""

import os
import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

from facesr.arrays import Array
from facesr.datasets.custom.listing import (
    SIDES,
    ListedPicture,
    canonical_name,
    refuse_too_many,
    role_named,
    spellings,
)
from facesr.datasets.custom.paths import file_finder
from facesr.datasets.point_tables import (
    COORDINATE,
    PICTURE,
    POINTS,
    THREE,
    PointColumns,
    find_point_table,
    picture_column,
)
from facesr.datasets.tables import Table, read_text
from facesr.errors import InputError, about, unknown
from facesr.imaging.points import Points

S = TypeVar("S")
T = TypeVar("T")

OPTIONAL = ["role", "group", "points"]
ANCHORS = [f"{part}_{axis}" for part in THREE for axis in "xy"]
CELEBA = {
    f"{part}_{axis}"
    for part in ("lefteye", "righteye", "nose", "leftmouth", "rightmouth")
    for axis in "xy"
}
LARGEST_FILE = 2**30
# A spreadsheet would run a cell that starts so, unless an apostrophe comes first.
GUARDED = re.compile(r"'+[=+\-@]")


def read_manifest(path: Path) -> tuple[list[ListedPicture], list[str]]:
    """Return an entry for each good row, and all that is wrong with the others."""
    if not (table := _read_rows(path)):
        return [], []
    header, picture = list(next(iter(table.values()))), picture_column(table) or "path"
    names = [row.get(picture, "") for row in table.values()]
    with about(path):
        columns = PointColumns.of(header)
        _refuse_misspelt(header, columns)
        if "subject" not in header and not _is_celeba(header, names):
            raise InputError("needs a column 'subject', to say whose face each picture shows")
    blank = dict.fromkeys([picture, "role", "split", "group"], "")
    rows = {
        line: blank | {name: _unguarded(cell) for name, cell in row.items()}
        for line, row in table.items()
    }
    for row in rows.values():
        row.setdefault("subject", row[picture])
    subjects, groups = (spellings(row[c] for row in rows.values()) for c in ("subject", "group"))
    locate = file_finder(_picture_folder(path, names))
    role_in, landmarks_in = cache(_role), partial(_landmarks, columns)
    nameless = {subject for subject in subjects if not canonical_name(subject)}
    entries, problems, lines = list[ListedPicture](), list[str](), dict[str, int]()
    for line, row in rows.items():
        faults = ["no subject"] if row["subject"] in nameless else []
        file = _attempt(faults, locate, row[picture])
        if file and lines.setdefault(file, line) != line:
            faults.append(f"{row[picture]} is on line {lines[file]} too")
        role = _attempt(faults, role_in, (row["role"], row["split"]))
        points = _attempt(faults, landmarks_in, row)
        problems += [f"line {line}: {fault}" for fault in faults]
        if file and not faults:
            subject, group = subjects[row["subject"]], groups[row["group"]]
            entries.append(ListedPicture(file, subject, role or "", group, points, line))
    return entries, problems


def manifest_columns(entries: Sequence[ListedPicture]) -> dict[str, list[str]]:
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


def _read_rows(path: Path) -> Table:
    if path.stat().st_size > LARGEST_FILE:
        raise InputError(f"{path}: larger than {LARGEST_FILE // 2**30} GB; is it a manifest?")
    if (table := find_point_table(path, read_text(path), _is_header)) is None:
        raise InputError(f"{path}: no header with the columns path, subject")
    refuse_too_many(len(table), path)
    return table


def _is_header(names: list[str]) -> bool:
    return any(name in PICTURE for name in names) and any(
        name in ("subject", *POINTS) or COORDINATE.fullmatch(name) for name in names
    )


def _refuse_misspelt(header: list[str], columns: PointColumns) -> None:
    """Other columns are the user's, but a misspelt one of ours must not pass for such."""
    ours = OPTIONAL if columns.named else OPTIONAL + ANCHORS
    absent = [name for name in ours if name not in header]
    for name in header:
        if name not in ours and (near := get_close_matches(name, absent, 1, cutoff=0.88)):
            raise InputError(f"call the column {name} '{near[0]}', or something less like it")


def _is_celeba(header: list[str], names: list[str]) -> bool:
    """Whether this is CelebA's list of landmarks, in which each picture is its own subject.

    To assume that of any other table could put one person on both sides of the split.
    """
    columns = set(header) - {*PICTURE, "role", "split", ""}
    folders = {name.replace("\\", "/").rpartition("/")[0] for name in names}
    return columns == CELEBA and len(folders) == 1


def _picture_folder(manifest: Path, names: list[str]) -> str:
    """Return where paths start: beside the manifest, or where CelebA's archives put pictures."""
    # CelebA's two editions have the same names, but other points.
    edition = "img_celeba" if "landmarks_celeba" in manifest.name else "img_align_celeba"
    here = manifest.parent.resolve()
    folders = [here, here / edition, here / edition / edition, here.parent / "Img" / edition]
    for folder in folders:
        if any(os.path.isfile(folder / name) for name in names[:100]):  # noqa: PTH113 (Never raises.)
            return str(folder)
    return str(here)


def _role(cells: tuple[str, str]) -> str:
    """Of the columns role and split, one may give the side and the other the role on it."""
    roles = {role: cell for cell in cells if (role := role_named(cell))}
    for role in roles.keys() - SIDES:
        raise unknown("role", roles[role], SIDES)
    exact = [role for role in roles if role != SIDES[role]]
    if len(exact) > 1 or len({SIDES[role] for role in roles}) > 1:
        raise InputError(f"its role is {cells[0]}, but its split is {cells[1]}")
    return [*exact, *roles, ""][0]


def _landmarks(columns: PointColumns, row: dict[str, str]) -> Array | None:
    """Of five points, datasets need only the centres of the eyes and the mouth."""
    points = columns.read(row)
    return Points.of(points).anchors if points is not None and len(points) == 5 else points
