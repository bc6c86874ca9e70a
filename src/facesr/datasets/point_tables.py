"""Tables with a row for each face: which column names its picture, and which hold its points.

Manifests and the point files of `enhance` are both read through this module.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import FiniteFloat, TypeAdapter, ValidationError

from facesr.arrays import Array
from facesr.datasets.tables import HEADER_WITHIN, Table, column_name, find_table, number
from facesr.errors import InputError, about
from facesr.imaging.names import SUFFIXES
from facesr.imaging.points import COUNTS

PICTURE = ("path", "file", "filename", "file_name", "image", "image_id", "picture", "photo")
# Columns that name the picture if no other does, such as img, frame_no and image_name.
LOOSE_PICTURE = re.compile(r"(img|image|frame|pic|picture|photo|file)_?(name|path|id|no|number)?")
POINTS = ("points", "landmarks", "keypoints")  # Columns whose cells hold "x y x y ...".
# Columns such as x, X (px), left_eye_x, x_left_eye and x12.
COORDINATE = re.compile(r"(?:(?P<before>.*)_)?(?P<axis>[xy])(?P<after>_\w+?|\d+)?(?:_?[(\[].*)?")
NUMBERED = re.compile(r"([a-z_ ]*)(\d+)(?:\.0)?")
PARTS = "eye(?!_?brow)", "nose", "mouth|(?<![cfsl])lip"  # Not clip, flip, slip or ellipse.
THREE = ("left_eye", "right_eye", "mouth")
FIVE = ("left_eye", "right_eye", "nose", "left_mouth", "right_mouth")
PLAIN_NUMBERS = TypeAdapter(list[FiniteFloat])  # Quicker at reading them than NumPy.


def find_point_table(path: Path, text: str, is_header: Callable[[list[str]], bool]) -> Table | None:
    """Like `find_table`, but also for CelebA's lists of landmarks.

    Those have spaces between their cells, and no name for the first column, which becomes `path`.
    """
    lines = enumerate(StringIO(text, newline=None), 1)
    for _, line in islice(lines, HEADER_WITHIN):
        header = [name for name in map(column_name, line.split()) if name not in PICTURE]
        is_spaced = len(header) > 2 and not re.search(r"[,;\t|]", line)
        if is_spaced and all(map(COORDINATE.fullmatch, header)):
            # Split from the right, since a picture's name may hold spaces.
            rows = {at: row.strip().rsplit(None, len(header)) for at, row in lines if row.strip()}
            if any(len(row) > len(header) for row in rows.values()):
                header.insert(0, "path")
            blank = dict.fromkeys(header, "")
            return {at: blank | dict(zip(header, row, strict=False)) for at, row in rows.items()}
    return find_table(path, text, is_header)


def picture_column(table: Table) -> str | None:
    """Return the column that names each row's picture, if any does."""
    header = list(next(iter(table.values()), ()))
    if named := [name for name in PICTURE if name in header]:
        return named[0]
    files = [c for c in header if any(row[c].lower().endswith(SUFFIXES) for row in table.values())]
    return next(iter(files + [name for name in header if LOOSE_PICTURE.fullmatch(name)]), None)


@dataclass(frozen=True)
class PointColumns:
    """The columns of a table that hold a face's points, in either of two forms."""

    listed: str | None  # One column, whose cells are "x y x y ...".
    named: list[str]  # A column for each x and y, in the order of the points.

    @classmethod
    def of(cls, header: Sequence[str], required: bool = False) -> Self:
        """Find them by their names, and refuse a set that lacks a column.

        Coordinates of something else, such as box_x, are passed over, unless the points are
        `required` and the table has no others.
        """
        pairs = coordinate_columns(header)
        labels, listed = list(pairs), next((name for name in POINTS if name in header), None)
        order = _stated_order(labels)
        if order is None:
            _refuse_absent(_absent_points(pairs))
            eyes, _, mouths = _parts(labels)
            order = point_order(labels) if eyes or mouths or (required and not listed) else []
        named = [name for index in order for name in pairs[labels[index]]]
        _refuse_absent([name for name in named if name not in header])
        return cls(None if named and listed != "points" else listed, named)

    def read(self, row: dict[str, str]) -> Array | None:
        """Return the row's (3, 5 or 68, 2) points as they are written, or None if it has none."""
        cells = [row[name] for name in self.named]
        if self.listed and row[self.listed]:
            if any(cells):
                raise InputError("has both points and named landmarks; keep one of them")
            with about(self.listed):
                return parse_points(row[self.listed].split())
        if not any(cells):
            return None
        if empty := [name for name in self.named if not row[name]]:
            raise InputError(f"has some landmarks, but no {', '.join(empty)}")
        with about("landmarks"):
            return parse_points(cells)


def parse_points(cells: list[str]) -> Array:
    """Return the (3, 5 or 68, 2) points that are written as x, y, x, y and so on."""
    values = []
    if "_" not in "".join(cells):  # Plain numbers are read at once; others need `number`'s care.
        with suppress(ValidationError):
            values = PLAIN_NUMBERS.validate_python(cells)
    values = values or [number(cell) for cell in cells]
    if len(values) / 2 not in COUNTS:
        raise InputError(f"{len(values)} numbers, not 'x y x y ...' for 3, 5 or 68 points")
    return np.array(values).reshape(-1, 2)


def coordinate_columns(header: Sequence[str]) -> dict[str, tuple[str, str]]:
    """Return each point's label with its columns of x and y, of which the header may lack one."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for match in filter(None, map(COORDINATE.fullmatch, header)):
        names = found[match["before"] or (match["after"] or "").lstrip("_")]
        start, end = match.span("axis")
        for axis in "xy":
            names.setdefault(axis, match[0][:start] + axis + match[0][end:])
        names[match["axis"]] = match[0]
    return {label: (names["x"], names["y"]) for label, names in found.items()}


def point_order(labels: Sequence[str]) -> list[int]:
    """Return which of the labelled points make the face, in the usual order of their layout.

    Points whose labels say nothing stay as they are; labels that leave a doubt are refused.
    """
    labels = [label.lower() for label in labels]
    if any(labels) and len(set(labels)) < len(labels) > 5:
        raise InputError("a point is named twice; give each face its number in a column 'face'")
    if order := _stated_order(labels):
        return order
    eyes, noses, mouths = _parts(labels)
    stray_nose = noses and not (len(labels) == 5 and noses[0] in (2, 4))
    sided_mouth = len(labels) == 3 and re.search("left|right", labels[2])
    if not _in_file_order(labels) and (eyes or mouths or stray_nose or sided_mouth):
        raise InputError(
            "needs two eyes and the mouth, or two eyes, the nose and two corners of the mouth, "
            f"but has {', '.join(labels[:10])}"
        )
    return list(range(len(labels)))


def _stated_order(labels: list[str]) -> list[int] | None:
    """Return the order if the labels number the points, or name the eyes, nose and mouth."""
    if set(THREE) <= set(labels) and len(labels) != 68:
        return [labels.index(label) for label in THREE]
    if len(series := _series(labels)) in COUNTS:
        return sorted(series, key=series.__getitem__)
    eyes, noses, mouths = _parts(labels)
    if len(eyes) == 2 and len(noses) == 1 and len(mouths) == 2:
        return eyes + noses + mouths
    return eyes + mouths if len(eyes) == 2 and len(mouths) == 1 else None


def _absent_points(pairs: dict[str, tuple[str, str]]) -> list[str]:
    """Return the columns of the points that would complete a layout which these have begun."""
    labels = list(pairs)
    if series := _series(labels):
        numbers = range(min(series.values()), max(series.values()) + 1)
        gaps = sorted({*numbers} - {*series.values()}) if len(numbers) in COUNTS else []
        names = pairs[labels[min(series)]]
        return [re.sub(r"\d+", str(gap), name, count=1) for gap in gaps for name in names]
    eyes, _, mouths = _parts(labels)
    if _in_file_order(labels) or not (eyes or mouths):
        return []
    layout = FIVE if any(re.search("left|right", labels[index]) for index in mouths) else THREE
    return [
        f"{part}_{axis}"
        for part in layout
        if not any(all(word in label for word in part.split("_")) for label in labels)
        for axis in "xy"
    ]


def _refuse_absent(columns: list[str]) -> None:
    if columns:
        raise InputError(f"has some columns of landmarks, but not {', '.join(columns)}")


def _series(labels: list[str]) -> dict[int, int]:
    """Return each label's number by its place, if most are numbered alike, as p1 and p2 are."""
    by_prefix: dict[str, dict[int, int]] = defaultdict(dict)
    for index, label in enumerate(labels):
        if found := NUMBERED.fullmatch(label):
            by_prefix[found[1]][index] = int(found[2])
    return next((each for each in by_prefix.values() if len(each) > len(labels) / 2), {})


def _parts(labels: list[str]) -> list[list[int]]:
    """Return the places of the labels that speak of eyes, of the nose, and of the mouth."""
    return [[i for i, label in enumerate(labels) if re.search(part, label)] for part in PARTS]


def _in_file_order(labels: list[str]) -> bool:
    """Whether these are iBUG's 68 or dlib's five, whose parts have several points each."""
    return len(labels) == 68 or len(_parts(labels)[0]) == 4
