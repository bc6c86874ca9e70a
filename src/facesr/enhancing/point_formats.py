"""The forms that files of points take: iBUG's .pts, JSON, and tables with or without a header."""

import csv
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from facesr.datasets.tables import DECIMAL, column_name, number, read_table, read_text
from facesr.enhancing.points import Points
from facesr.errors import InputError, about
from facesr.imaging.names import SUFFIXES

PICTURE = ("path", "file", "filename", "file_name", "image", "image_id", "picture", "photo")
# Columns that name the picture if no other does, such as img, frame_no and image_name.
LOOSE_PICTURE = re.compile(r"(img|image|frame|pic|picture|photo|file)_?(name|path|id|no|number)?")
POINTS = ("points", "landmarks", "keypoints")
LABEL = ("point", "landmark", "name", "label", "part", "index")
# Columns such as x, X (px), left_eye_x, x_left_eye and x12.
COORDINATE = re.compile(r"(?:(?P<before>.*)_)?(?P<axis>[xy])(?P<after>_\w+?|\d+)?(?:_?[(\[].*)?")
LONGEST = 256 * 2**20  # Bytes.


@dataclass
class Entry:
    """One face as written. It is read only when needed, so that a bad row spoils no other."""

    picture: str  # Empty if the file does not say.
    where: str
    cells: list[tuple[str, Any, Any]] = field(default_factory=list)  # Each point's label, x and y.
    first_pixel: int = 0

    def points(self) -> Points:
        with about(self.where):
            xy = [[number(str(x)), number(str(y))] for _, x, y in _by_label(self.cells)]
            return Points.of(np.reshape(xy, (-1, 2)) - self.first_pixel)


def read_entries(path: Path, many: bool) -> list[Entry]:
    """JSON about one picture serves it under any name or format, unless there are `many`."""
    if path.is_file() and path.stat().st_size > LONGEST:
        raise InputError(f"{path}: over {LONGEST // 2**20} MB; is it a file of points?")
    text = read_text(path)
    if path.suffix.lower() == ".pts":
        entries = [_from_pts(path, text)]
    elif path.suffix.lower() == ".json":
        try:
            value = json.loads(text)
            picture = _picture_in(value) if many and isinstance(value, dict) else ""
            entries = list(_from_json(value, picture, str(path), top=True))
        except (json.JSONDecodeError, RecursionError) as error:
            raise InputError(f"{path}: not valid JSON ({error})") from None
    else:
        entries = _from_table(path, text)
    if not entries:
        raise InputError(f"{path}: holds no points")
    return entries


def _by_label(cells: list[tuple[str, Any, Any]]) -> list[tuple[str, Any, Any]]:
    """Order points by their numbers, or as eyes, nose and mouth, if their labels tell."""
    labels = [label.lower() for label, _, _ in cells]
    if any(labels) and len(set(labels)) < len(labels) > 5:
        raise InputError("a point is named twice; give each face its number in a column 'face'")
    if all(numbers := [re.fullmatch(r"([a-z_ ]*)(\d+)(?:\.0)?", label) for label in labels]):
        order = [int(found[2]) for found in numbers if found]
        if len({found[1] for found in numbers if found}) == 1:
            return [cells[i] for i in np.argsort(order, kind="stable")]
    eyes, noses, mouths = (
        [cell for cell, label in zip(cells, labels, strict=True) if re.search(part, label)]
        for part in ("eye(?!_?brow)", "nose", "mouth|lip")
    )
    if len(eyes) == 2 and len(mouths) == 1:
        return eyes + mouths
    if len(eyes) == 2 and len(noses) == 1 and len(mouths) == 2:
        return eyes + noses + mouths
    # Labels that do not give the order may still speak against the usual one.
    stray_nose = noses and not (len(cells) == 5 and noses[0] in cells[2::2])
    sided_mouth = len(cells) == 3 and re.search("left|right", labels[2])
    if len(cells) != 68 and len(eyes) != 4 and (eyes or mouths or stray_nose or sided_mouth):
        raise InputError(
            "needs two eyes and the mouth, or two eyes, the nose and two corners of the mouth, "
            f"but has {', '.join(labels[:10])}"
        )
    return cells


def _from_pts(path: Path, text: str) -> Entry:
    """iBUG counts from 1, as MATLAB does."""
    if not (body := re.search(r"\{([^{}]*)\}", text)):
        raise InputError(f"{path}: no points between {{ and }}")
    if text.count("{") > 1:
        raise InputError(f"{path}: a .pts file holds one face, but this has several {{")
    entry = _from_numbers("", str(path), body[1].split())
    stated = re.search(r"n_points\s*:\s*(\d+)", text, re.IGNORECASE)
    if stated and int(stated[1]) != len(entry.cells):
        raise InputError(f"{path}: n_points is {stated[1]}, but it holds {len(entry.cells)}")
    entry.first_pixel = 1
    return entry


def _from_numbers(picture: str, where: str, values: list[Any]) -> Entry:
    pairs = zip(values[::2], [*values[1::2], ""], strict=False)
    return Entry(picture, where, [("", x, y) for x, y in pairs])


def _from_json(value: Any, picture: str, where: str, top: bool = False) -> Iterator[Entry]:
    where_exactly = f"{where}, {picture}" if picture else where
    if isinstance(value, dict):
        fields = {key.lower().strip(): item for key, item in value.items()}
        picture = picture if top else _picture_in(value) or picture
        if holders := [key for key in (*POINTS, "faces") if key in fields]:
            yield from _from_json(fields[holders[0]], picture, where)
        elif cells := [(key, *pair) for key, item in fields.items() if (pair := _pair(item))]:
            yield Entry(picture, where_exactly, cells)
        elif top:
            for name, item in value.items():
                yield from _from_json(item, name, where)
    elif isinstance(value, list) and value:
        if all(pairs := [_pair(item) for item in value]):
            labels = (_label(item) if isinstance(item, dict) else "" for item in value)
            cells = [(label, *pair) for label, pair in zip(labels, pairs, strict=True) if pair]
            yield Entry(picture, where_exactly, cells)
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


def _from_table(path: Path, text: str) -> list[Entry]:
    lines = (re.split(r'[,;\t|"]', line.lower()) for line in text.splitlines()[:50])
    wordy = (cells for cells in lines if not any(DECIMAL.fullmatch(c.strip()) for c in cells))
    names = (column_name(cell) for cells in wordy for cell in cells)
    # A title may hold such a word too, but the header comes after it.
    known = [name for name in names if name in POINTS or COORDINATE.fullmatch(name)]
    if known in ([], ["x_y"]):  # The latter heads numbers between spaces.
        return _from_bare_table(path, text)
    entries: dict[object, Entry] = {}
    rows = read_table(path, known[-1:])
    for line, row in rows.items():
        where = f"{path}, line {line}"
        files = [cell for cell in row.values() if cell.lower().endswith(SUFFIXES)]
        files += [cell for name, cell in row.items() if LOOSE_PICTURE.fullmatch(name)]
        picture = next((row[key] for key in PICTURE if key in row), next(iter(files), None))
        parts: dict[str, dict[str, str]] = {}
        for name, cell in row.items():
            if found := COORDINATE.fullmatch(name):
                label = found["before"] or (found["after"] or "").lstrip("_")
                parts.setdefault(label, {})[found["axis"]] = cell
        cells = [(label, xy.get("x", ""), xy.get("y", "")) for label, xy in parts.items()]
        listed = next((row[key] for key in POINTS if row.get(key)), "")
        if picture is None and (listed or len(parts) != 1):
            picture = row.get("name")
        if picture == "":
            if not (listed or any(DECIMAL.fullmatch(x) for _, x, _ in cells)):  # Units, or a note.
                continue
            raise InputError(f"{where}: names no picture")
        if len(parts) == 1 and not listed:  # A row for each point.
            face = picture, row.get("face")
            entry = entries.setdefault(face, Entry(picture or "", f"{path}, from line {line}"))
            entry.cells.append((_label(row), *cells[0][1:]))
        elif listed:
            entries[line] = _from_numbers(picture or "", where, listed.split())
        else:
            entries[line] = Entry(picture or "", where, cells)
    _refuse_unclear_names(path, [rows[n] for n in rows if n in entries and not entries[n].picture])
    return list(entries.values())


def _refuse_unclear_names(path: Path, faces: list[dict[str, str]]) -> None:
    """Rows that name no picture are all given to one, so no other column may seem to name it."""
    if not faces or "face" in faces[0]:
        return
    for column in faces[0]:
        words = {row[column] for row in faces if not DECIMAL.fullmatch(row[column])} - {""}
        if len(words) > 1 and not (column in POINTS or COORDINATE.fullmatch(column)):
            raise InputError(
                f"{path}: call the column '{column}' 'path' if it names pictures, "
                "or 'face' if it names the faces in one picture"
            )


def _from_bare_table(path: Path, text: str) -> list[Entry]:
    """Each row is a point, after its name if any, or a face, after its picture's name if any."""
    lines = text.splitlines()
    last = next((line for line in reversed(lines) if re.search(r"\d", line)), "")
    separator = next((mark for mark in ";\t|," if mark in last), " ")
    single, entries = Entry("", str(path)), list[Entry]()
    for line, written in enumerate(lines, 1):
        try:
            row = next(csv.reader([written], delimiter=separator, skipinitialspace=True), [])
        except csv.Error as error:
            raise InputError(f"{path}, line {line}: {error}") from None
        cells = [cell.strip() for cell in row if cell.strip()]
        numeric = [bool(DECIMAL.fullmatch(cell)) for cell in cells]
        if not cells or not (any(numeric) or single.cells or entries):  # A title.
            if _names_other_axes([cell.lower() for cell in cells], separator):
                raise InputError(f"{path}, line {line}: call the columns x (across) and y (down)")
            continue
        name = cells.pop(0) if len(cells) % 2 and (len(cells) > 3 or not numeric[0]) else ""
        if len(cells) == 2:
            single.cells.append((name, cells[0], cells[1]))
        elif len(cells) < 6:
            raise InputError(f"{path}, line {line}: should hold x and y, or all points of a face")
        else:
            entries.append(_from_numbers(name, f"{path}, line {line}", cells))
    return [single, *entries] if single.cells else entries


def _names_other_axes(words: list[str], separator: str) -> bool:
    """Whether a line that passes for a title may be a header that puts y first."""
    if {"row", "col", "column"} & set(words) or {"top", "left"} <= set(words):
        return True
    is_header = separator != " " and len(words) in (2, 3) and all(map(str.isidentifier, words))
    return is_header and not ("x" in words[-2] and "y" in words[-1])
