"""The AR face database (Martinez and Benavente, 1998)."""

import math
from pathlib import Path

import numpy as np

from facesr.arrays import Array
from facesr.datasets.base import Picture
from facesr.datasets.licensed.annotations import as_points, read_lines, read_matrix, upright
from facesr.datasets.licensed.folders import LicensedSet, find, stem
from facesr.errors import InputError, about
from facesr.imaging.reading import read_bytes

SOURCE = LicensedSet("ar", "AR", "https://www2.ece.ohio-state.edu/~aleix/ARdatabase.html")
UNOCCLUDED = {*range(1, 8), *range(14, 21)}  # The others have sunglasses or a scarf.
RAW_SHAPE = (3, 576, 768)


def unoccluded(data: Path) -> list[Picture]:
    shots: dict[tuple[str, int], dict[str, Path]] = {}
    for path in find(SOURCE.folder(data), r"[mw]-\d{3}-\d\d?\.(raw|raw\.z|bmp|mat|pts)"):
        subject, _, number = stem(path.name).rpartition("-")
        if int(number) in UNOCCLUDED:
            shots.setdefault((subject, int(number)), {})[path.suffix.lower()] = path
    pictures = []
    for (subject, shot), files in sorted(shots.items()):
        if image := files.get(".raw", files.get(".bmp")):
            name = f"ar/{subject}-{shot:02}"
            pictures.append(Picture(name, image, f"ar/{subject}", landmarks=_points(files)))
        elif ".z" in files:
            raise InputError(f"{files['.z']}: still packed; run gzip -d on the .Z files")
    if not pictures:
        raise SOURCE.incomplete(data, "pictures like m-001-1.raw")
    return pictures


def _points(files: dict[str, Path]) -> Array | None:
    if path := files.get(".mat"):
        markings = read_matrix(path, "faceCoordinates", 105)
        with about(path):
            return upright(markings[[0, 13, 104]])
    if path := files.get(".pts"):
        text = " ".join(read_lines(path).values())
        with about(path):
            markup = as_points(text.partition("{")[2].partition("}")[0].split())
            if len(markup) != 22:
                raise InputError(f"{len(markup)} points between {{ and }}, not 22")
            return upright(np.array([*markup[:2], markup[2:4].mean(axis=0)]))
    return None


def read_raw(path: Path) -> Array:
    """Read a file that has no header: only the red plane, then the green, then the blue."""
    content = read_bytes(path)
    if len(content) != math.prod(RAW_SHAPE):
        raise InputError(f"{path}: {len(content):,} bytes, not AR's {math.prod(RAW_SHAPE):,}")
    return np.frombuffer(content, np.uint8).reshape(RAW_SHAPE).transpose(1, 2, 0).copy()
