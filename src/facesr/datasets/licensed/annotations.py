"""Reading the sets' lists and points.

The owners' "right eye" is the person's right. It is on the picture's left, so facesr's left eye.
"""

from collections.abc import Iterable, Sequence
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import scipy

from facesr.arrays import Array
from facesr.datasets.tables import number, read_text
from facesr.errors import InputError
from facesr.imaging.landmarks import anchors
from facesr.imaging.reading import read_bytes


def read_lines(path: Path) -> dict[int, str]:
    """Return the lines that are not blank, by line number."""
    lines = read_text(path).splitlines()
    return {place: line.strip() for place, line in enumerate(lines, 1) if line.strip()}


def read_xml(path: Path) -> ElementTree.Element:
    try:
        return ElementTree.fromstring(read_bytes(path))
    except ElementTree.ParseError as error:
        raise InputError(f"{path}: not XML ({error})") from None


def read_matrix(path: Path, name: str, rows: int) -> Array:
    """Return the points, at least `rows` of them, in a MATLAB file's variable."""
    content = BytesIO(read_bytes(path))
    try:
        matrix = np.asarray(scipy.io.loadmat(content).get(name, []), dtype=float)
    except Exception as error:  # What SciPy raises depends on where the file is damaged.
        raise InputError(f"{path}: not a MATLAB file of points ({error})") from None
    if matrix.shape[1:] != (2,) or len(matrix) < rows:
        raise InputError(f"{path}: no matrix {name} of {rows} points, each a row of x and y")
    return matrix


def xml_points(element: ElementTree.Element, tags: Sequence[str]) -> Array | None:
    """Return the eyes and mouth in the elements called `tags`, or None unless all are there."""
    found = {inner.tag.rpartition("}")[2]: inner for inner in reversed(list(element.iter()))}
    cells = [found[tag].get(axis, "") for tag in tags if tag in found for axis in "xy"]
    return upright(as_points(cells)) if len(cells) == 2 * len(tags) else None


def as_points(cells: Iterable[str]) -> Array:
    """Return the (n, 2) points that are written as x, y, x, y and so on."""
    cells = list(cells)
    try:
        return np.array([number(cell) for cell in cells]).reshape(-1, 2)
    except ValueError:
        raise InputError(f"not pairs of numbers: {' '.join(cells)[:80]!r}") from None


def upright(points: Array) -> Array:
    """Return the points if they can be a frontal face's. In another order they would mirror it."""
    left, right, *mouth = (points if len(points) == 2 else anchors(points)).tolist()
    if not np.isfinite(points).all():
        raise InputError("a point is not a finite number")
    if right[0] <= left[0]:
        raise InputError("the person's right eye should have the smaller x, but has not")
    if mouth and mouth[0][1] <= (left[1] + right[1]) / 2:
        raise InputError("the mouth is not below the eyes")
    return points
