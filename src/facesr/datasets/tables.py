"""The one reader of delimited text, as people and spreadsheets save it."""

import csv
import math
import re
from collections.abc import Callable, Iterator, Sequence
from io import StringIO
from itertools import islice, pairwise
from pathlib import Path

import webencodings

from facesr.errors import InputError
from facesr.imaging.reading import read_bytes

DECIMAL = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
HEADER_WITHIN = 50  # Lines. Those above the header are taken for a title.

# Each row by its line number, and each of its cells, still text, by its `column_name`.
Table = dict[int, dict[str, str]]


def read_text(path: Path) -> str:
    """Return a file's text: UTF-8, or UTF-16 where a byte-order mark says so."""
    try:
        return webencodings.decode(read_bytes(path), "utf-8", errors="strict")[0]
    except UnicodeDecodeError:
        raise InputError(
            f"{path}: not UTF-8 text; save it as that, or from Excel as 'CSV UTF-8'"
        ) from None


def read_table(path: Path, columns: Sequence[str]) -> Table:
    """Return the rows under the header that has `columns`."""
    if (table := find_table(path, read_text(path), set(columns).issubset)) is None:
        raise InputError(f"{path}: no header with the columns {', '.join(columns)}")
    return table


def find_table(path: Path, text: str, is_header: Callable[[list[str]], bool]) -> Table | None:
    """Return the rows under the first line whose `column_name`s pass `is_header`, if any does."""
    declared = re.match(r'"?sep=([^"\r\n])', text, re.IGNORECASE)  # Excel's own convention.
    for separator in declared[1] if declared else ",;\t|":
        lines = _lines(path, text + "\n\n", separator)
        for _, cells in islice(lines, HEADER_WITHIN):
            header = [column_name(cell) for cell in cells]
            if any(header) and is_header(header):
                rows = dict(lines)
                _refuse_ambiguity(path, header, rows)
                return {
                    line: dict(zip(header, row + [""] * len(header), strict=False))
                    for line, row in rows.items()
                    if any(row) and row != cells
                }
    return None


def column_name(cell: str) -> str:
    """Return a header's cell in lower case, with underscores between words."""
    return re.sub(r"[\s-]+", "_", cell.strip().lower())


def number(cell: str) -> float:
    """Return the finite number in a cell. A comma is a decimal mark, never one of thousands."""
    text = cell.strip().replace("\N{MINUS SIGN}", "-")
    if DECIMAL.fullmatch(text) and math.isfinite(value := float(text.replace(",", "."))):
        return value
    raise InputError(f"{cell[:40]!r} is not a number")


def _lines(path: Path, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each row's cells, with the line that it starts on."""
    reader = csv.reader(StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: {error}; is a quotation mark left open?") from None


def _refuse_ambiguity(path: Path, header: list[str], rows: dict[int, list[str]]) -> None:
    named = sorted(filter(None, header))
    if repeated := [name for name, after in pairwise(named) if name == after]:
        raise InputError(f"{path}: two columns are called {repeated[0]}")
    # The text ends in an empty line, unless a quotation has swallowed it with the rows before.
    if rows and rows[max(rows)]:
        raise InputError(f"{path}, line {max(rows)}: a quotation mark is left open")
    if long := [str(line) for line, row in rows.items() if any(row[len(header) :])]:
        raise InputError(
            f"{path}, line {', '.join(long[:20])}: more cells than the header has. "
            "Put quotation marks around a cell that holds the separator"
        )
