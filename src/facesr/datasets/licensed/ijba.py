"""IARPA Janus Benchmark A (Klare and others, 2015).

A picture's `landmarks` are what the set marks: the two eyes, then two corners of the head's box.
"""

import math
from collections.abc import Callable
from pathlib import Path

import numpy as np

from facesr.datasets.base import Picture
from facesr.datasets.licensed.choice import draw
from facesr.datasets.licensed.folders import LicensedSet, by_stem, find, locate, stem
from facesr.datasets.tables import read_table
from facesr.errors import InputError

SOURCE = LicensedSet(
    "ijba", "IJB-A", "https://www.nist.gov/itl/iad/image-group/ijb-dataset-request-form"
)
# Every split deals out the same subjects, so the first is enough.
TABLES = r"(train|search_gallery|search_probe|verify_metadata)_1\.csv"
EYES = ("right_eye_x", "right_eye_y", "left_eye_x", "left_eye_y")
NUMBERS = (*EYES, "face_x", "face_y", "face_width", "face_height", "face_yaw")


def turned(data: Path, seed: int) -> list[Picture]:
    """Return large faces that are turned, but not so far that the 68-point model is lost."""
    return draw(_faces(data, lambda eyes, yaw: eyes >= 40 and 15 <= abs(yaw) <= 45), 104, seed)


def small(data: Path, seed: int) -> list[Picture]:
    # A large face in profile also has its eyes close together. An unknown yaw is NaN, and passes.
    return draw(_faces(data, lambda eyes, yaw: 8 <= eyes <= 16 and not abs(yaw) > 30), 12, seed)


def _faces(data: Path, suits: Callable[[float, float], bool]) -> list[Picture]:
    """Return the faces with both eyes marked whose eye distance and yaw suit."""
    found = find(SOURCE.folder(data), rf"{TABLES}|img|frames?")
    if not (tables := [path for path in found if path.suffix]):
        raise SOURCE.incomplete(data, "tables like IJB-A_1N_sets/split1/search_probe_1.csv")
    files = by_stem([file for path in found if not path.suffix for file in find(path, r"\d.*")])
    # The tables for searching and those for verifying repeat each other's faces.
    tables = [table for table in tables if table.parent == tables[-1].parent]
    faces = []
    for table in tables:
        for line, row in read_table(table, ["subject_id", "file", "sighting_id", *NUMBERS]).items():
            try:
                *eyes, x, y, width, height, yaw = (float(row[name] or "nan") for name in NUMBERS)
            except ValueError as error:
                raise InputError(f"{table}, line {line}: {error}") from None
            if suits(math.dist(eyes[:2], eyes[2:]), yaw):
                if not (math.isfinite(x + y + width + height) and min(width, height) > 0):
                    raise InputError(f"{table}, line {line}: the face has no box")
                marks = np.reshape([*eyes, x, y, x + width, y + height], (4, 2))
                name = f"ijba/{stem(row['file'])}-{row['sighting_id']}"
                path = locate(files, row["file"], table)
                faces.append(Picture(name, path, f"ijba/{row['subject_id']}", landmarks=marks))
    return faces
