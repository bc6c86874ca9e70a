"""The forms that files of points take: iBUG's .pts, JSON, and tables with or without a header."""

import csv
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from facesr.arrays import Array
from facesr.datasets.point_tables import (
    COORDINATE,
    PICTURE,
    POINTS,
    PointColumns,
    coordinate_columns,
    find_point_table,
    parse_points,
    picture_column,
    point_order,
)
from facesr.datasets.tables import DECIMAL, HEADER_WITHIN, Table, column_name, number, read_text
from facesr.errors import InputError, about
from facesr.imaging.points import Points

LABEL = ("point", "landmark", "name", "label", "part", "index")
LONGEST = 256 * 2**20  # Bytes.

LabelledPoint = tuple[str, Any, Any]  # Its label, which may be empty, and x and y as written.


@dataclass(frozen=True)
class ListedFace:
    """One face in a file of points. It is parsed only when needed, so a bad one spoils no other."""

    picture: str  # The name of its picture; empty if the file does not say.
    where: str  # Its place in the file, for messages.
    parse: Callable[[], Array | None]  # Returns its (points, 2) coordinates.

    def points(self) -> Points:
        with about(self.where):
            if (xy := self.parse()) is None:
                raise InputError("has no points")
            return Points.of(xy)


def read_faces(path: Path, many: bool) -> list[ListedFace]:
    """Return every face in a file of points, which is to serve one picture or `many`.

    JSON about one named picture serves a single picture of any name.
    """
    if path.is_file() and path.stat().st_size > LONGEST:
        raise InputError(f"{path}: over {LONGEST // 2**20} MB; is it a file of points?")
    text = read_text(path)
    if path.suffix.lower() == ".pts":
        faces = [_from_pts(path, text)]
    elif path.suffix.lower() == ".json":
        try:
            value = json.loads(text)
            picture = _picture_in(value) if many and isinstance(value, dict) else ""
            faces = list(_from_json(value, picture, str(path), top=True))
        except (json.JSONDecodeError, RecursionError) as error:
            raise InputError(f"{path}: not valid JSON ({error})") from None
    else:
        faces = _from_table(path, text)
    if not faces:
        raise InputError(f"{path}: holds no points")
    return faces


def _from_labelled(picture: str, where: str, points: list[LabelledPoint]) -> ListedFace:
    def parse() -> Array:
        ordered = (points[index] for index in point_order([label for label, _, _ in points]))
        return np.reshape([[number(str(x)), number(str(y))] for _, x, y in ordered], (-1, 2))

    return ListedFace(picture, where, parse)


def _from_numbers(picture: str, where: str, values: list[Any]) -> ListedFace:
    return ListedFace(picture, where, lambda: parse_points([str(value) for value in values]))


def _from_pts(path: Path, text: str) -> ListedFace:
    if not (body := re.search(r"\{([^{}]*)\}", text)):
        raise InputError(f"{path}: no points between {{ and }}")
    if text.count("{") > 1:
        raise InputError(f"{path}: a .pts file holds one face, but this has several {{")
    values = body[1].split()
    stated = re.search(r"n_points\s*:\s*(\d+)", text, re.IGNORECASE)
    if stated and 2 * int(stated[1]) != len(values):
        raise InputError(f"{path}: n_points is {stated[1]}, but it holds {len(values) / 2:g}")
    return ListedFace("", str(path), lambda: parse_points(values) - 1)  # iBUG counts from 1.


def _from_json(value: Any, picture: str, where: str, top: bool = False) -> Iterator[ListedFace]:
    where_exactly = f"{where}, {picture}" if picture else where
    if isinstance(value, dict):
        fields = {key.lower().strip(): item for key, item in value.items()}
        picture = picture if top else _picture_in(value) or picture
        if holders := [key for key in (*POINTS, "faces") if key in fields]:
            yield from _from_json(fields[holders[0]], picture, where)
        elif cells := [(key, *pair) for key, item in fields.items() if (pair := _pair(item))]:
            yield _from_labelled(picture, where_exactly, cells)
        elif top:
            for name, item in value.items():
                yield from _from_json(item, name, where)
    elif isinstance(value, list) and value:
        if all(pairs := [_pair(item) for item in value]):
            labels = (_label(item) if isinstance(item, dict) else "" for item in value)
            cells = [(label, *pair) for label, pair in zip(labels, pairs, strict=True) if pair]
            yield _from_labelled(picture, where_exactly, cells)
        elif not any(isinstance(item, list | dict) for item in value):
            yield _from_numbers(picture, where_exactly, value)
        elif any(pairs):
            raise InputError(f"{where_exactly}: {str(value[pairs.index(None)])[:40]} is not x, y")
        else:
            for item in value:
                yield from _from_json(item, picture, where)


def _picture_in(value: dict[str, Any]) -> str:
    names = {key.lower().strip(): item for key, item in value.items() if isinstance(item, str)}
    return next((names[key] for key in PICTURE if key in names), "")


def _pair(value: Any) -> tuple[Any, Any] | None:
    if isinstance(value, dict):
        fields = {key.lower(): item for key, item in value.items()}
        value = [fields[axis] for axis in "xy" if axis in fields]
    is_pair = isinstance(value, list) and len(value) == 2
    if is_pair and not any(isinstance(item, list | dict) for item in value):
        return value[0], value[1]
    return None


def _label(fields: dict[str, Any]) -> str:
    return next((str(fields[key]) for key in LABEL if key in fields), "")


def _from_table(path: Path, text: str) -> list[ListedFace]:
    lines = (re.split(r'[,;\t|"]', line.lower()) for line in text.splitlines()[:HEADER_WITHIN])
    wordy = (cells for cells in lines if not any(DECIMAL.fullmatch(c.strip()) for c in cells))
    names = (column_name(cell) for cells in wordy for cell in cells)
    # A title may hold such a word too, but the header comes after it.
    known = [name for name in names if name in POINTS or COORDINATE.fullmatch(name)]
    if known in ([], ["x_y"]):  # The latter heads numbers between spaces.
        return _from_bare_table(path, text)
    if not (table := find_point_table(path, text, lambda header: known[-1] in header)):
        return []
    header = list(next(iter(table.values())))
    row_is_point = len(coordinate_columns(header)) == 1 and not {*header} & {*POINTS}
    with about(path):
        columns = PointColumns.of(header, required=True)
    picture = picture_column(table)
    if picture is None and "name" in header and not row_is_point:
        picture = "name"
    if picture is not None:
        table = _with_pictures(path, table, picture, columns)
    elif not row_is_point:
        _refuse_unclear_names(path, list(table.values()))
    pictures = {line: "" if picture is None else row[picture] for line, row in table.items()}
    if row_is_point:
        return _from_point_rows(path, table, pictures, *columns.named)
    return [
        ListedFace(pictures[line], f"{path}, line {line}", partial(columns.read, row))
        for line, row in table.items()
    ]


def _with_pictures(path: Path, table: Table, picture: str, columns: PointColumns) -> Table:
    """Drop the rows that name no picture and hold no points, such as units or a note."""
    for line, row in table.items():
        if not row[picture] and (
            (columns.listed and row[columns.listed])
            or any(DECIMAL.fullmatch(row[name]) for name in columns.named)
        ):
            raise InputError(f"{path}, line {line}: names no picture")
    return {line: row for line, row in table.items() if row[picture]}


def _from_point_rows(
    path: Path, table: Table, pictures: dict[int, str], x: str, y: str
) -> list[ListedFace]:
    """Gather the rows of each face, which share their picture and their column `face`."""
    faces: dict[tuple[str, str], Table] = defaultdict(dict)
    for line, row in table.items():
        faces[pictures[line], row.get("face", "")][line] = row
    return [
        _from_labelled(
            name,
            f"{path}, from line {min(rows)}",
            [(_label(row), row[x], row[y]) for row in rows.values()],
        )
        for (name, _), rows in faces.items()
    ]


def _refuse_unclear_names(path: Path, faces: list[dict[str, str]]) -> None:
    """Rows that name no picture are all given to one, so no other column may seem to name it."""
    if "face" in faces[0]:
        return
    for column in faces[0]:
        words = {row[column] for row in faces if not DECIMAL.fullmatch(row[column])} - {""}
        if len(words) > 1 and not (column in POINTS or COORDINATE.fullmatch(column)):
            raise InputError(
                f"{path}: call the column '{column}' 'path' if it names pictures, "
                "or 'face' if it names the faces in one picture"
            )


def _from_bare_table(path: Path, text: str) -> list[ListedFace]:
    """Each row is a point, after its name if any, or a face, after its picture's name if any."""
    lines = text.splitlines()
    last = next((line for line in reversed(lines) if re.search(r"\d", line)), "")
    separator = next((mark for mark in ";\t|," if mark in last), " ")
    points, faces = list[LabelledPoint](), list[ListedFace]()
    for line, written in enumerate(lines, 1):
        try:
            row = next(csv.reader([written], delimiter=separator, skipinitialspace=True), [])
        except csv.Error as error:
            raise InputError(f"{path}, line {line}: {error}") from None
        cells = [cell.strip() for cell in row if cell.strip()]
        numeric = [bool(DECIMAL.fullmatch(cell)) for cell in cells]
        if not cells or not (any(numeric) or points or faces):  # A title.
            if _names_other_axes([cell.lower() for cell in cells], separator):
                raise InputError(f"{path}, line {line}: call the columns x (across) and y (down)")
            continue
        name = cells.pop(0) if len(cells) % 2 and (len(cells) > 3 or not numeric[0]) else ""
        if len(cells) == 2:
            points.append((name, cells[0], cells[1]))
        elif len(cells) < 6:
            raise InputError(f"{path}, line {line}: should hold x and y, or all points of a face")
        else:
            faces.append(_from_numbers(name, f"{path}, line {line}", cells))
    return [_from_labelled("", str(path), points), *faces] if points else faces


def _names_other_axes(words: list[str], separator: str) -> bool:
    """Whether a line that passes for a title may be a header that puts y first."""
    if {"row", "col", "column"} & set(words) or {"top", "left"} <= set(words):
        return True
    is_header = separator != " " and len(words) in (2, 3) and all(map(str.isidentifier, words))
    return is_header and not ("x" in words[-2] and "y" in words[-1])
