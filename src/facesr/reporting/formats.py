"""One table, written as Markdown, LaTeX, HTML and CSV."""

import html
import math
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from facesr.arrays import Array
from facesr.storage import write_columns

FORMULA_STARTS = tuple("=+-@\t\r")
PAGE_COLUMNS = 12  # Of figures, in one table of a page. More would not fit a laptop's window.


@dataclass(frozen=True)
class Cell:
    """What a table shows in one place."""

    text: str
    value: float | str | None = None  # What the CSV holds, if not the text.
    bold: bool = False
    interval: str = ""  # Follows the text, or on a page stands below it.


@dataclass(frozen=True)
class Block:
    """Rows from one source. Measured and published figures never share a block."""

    source: str
    note: str
    columns: list[tuple[str, str]]  # Each column's group, which may be empty, and title.
    rows: list[list[Cell]]


def as_markdown(title: str, blocks: list[Block]) -> str:
    def escape(text: str) -> str:
        return re.sub(r"([\\`*|<>\[\]~$&]|(?<!\w)_|_(?!\w))", r"\\\1", " ".join(text.split()))

    lines = [f"# {escape(title)}"]
    for block in blocks:
        head = [escape(_flat(column)) for column in block.columns]
        rule = ["---:" if group else "---" for group, _ in block.columns]
        body = [_texts(row, escape, "**{}**") for row in block.rows]
        lines += ["", f"**{escape(block.source)}.** {escape(block.note)}".strip(), ""]
        lines += [f"| {' | '.join(cells)} |" for cells in (head, rule, *body)]
    return "\n".join(lines) + "\n"


_LATEX = {
    **{ord(character): f"\\{character}" for character in "&%$#_{}"},
    **{ord(character): f"{{{character}}}" for character in "[]*"},
    ord("\\"): r"\textbackslash{}",
    ord("~"): r"\textasciitilde{}",
    ord("^"): r"\textasciicircum{}",
    ord("<"): r"\textless{}",
    ord(">"): r"\textgreater{}",
    ord("|"): r"\textbar{}",
    ord('"'): r"\texttt{\char34}",
    ord("±"): r"$\pm$",
}


def as_latex(title: str, blocks: list[Block]) -> str:
    """Return a float for each block, for a document with the packages booktabs and adjustbox."""

    def escape(text: str) -> str:
        return " ".join(text.split()).translate(_LATEX)

    lines = [r"% Needs \usepackage{adjustbox,booktabs}"]
    for block in blocks:
        groups = [group for group, _ in block.columns]
        spans = [rf"\multicolumn{{{width}}}{{c}}{{{escape(g)}}}" for g, width in _spans(block)]
        head = [spans] * any(groups) + [[escape(name) for _, name in block.columns]]
        body = [_texts(row, escape, r"\textbf{{{}}}") for row in block.rows]
        lines += [
            r"\begin{table*}\centering",
            rf"\caption{{{escape(f'{title}. {block.source}. {block.note}'.strip())}}}",
            r"\begin{adjustbox}{max width=\textwidth, max totalheight=0.85\textheight}",
            rf"\begin{{tabular}}{{{''.join('r' if group else 'l' for group in groups)}}}\toprule",
            *(" & ".join(cells) + r" \\" for cells in head),
            r"\midrule",
            *(" & ".join(cells) + r" \\" for cells in body),
            r"\bottomrule\end{tabular}\end{adjustbox}",
            r"\end{table*}",
        ]
    return "\n".join(lines) + "\n"


def as_html(blocks: list[Block]) -> str:
    """Return a figure for each block, as part of a page. A wide one is cut into several tables."""
    lines = []
    for block in blocks:
        caption = f"<b>{html.escape(block.source)}.</b> {html.escape(block.note)}"
        tables = [line for part in _narrow_parts(block) for line in _html_table(part)]
        lines += [f"<figure><figcaption>{caption}</figcaption>", *tables, "</figure>"]
    return "\n".join(lines) + "\n"


def _narrow_parts(block: Block) -> Iterator[Block]:
    """Yield the block's columns in parts, each with the rows' heads, cut between groups."""
    places = range(len(block.columns))
    heads, parts = [i for i in places if not block.columns[i][0]], [list[int]()]
    for group, members in groupby(places, lambda i: block.columns[i][0]):
        columns = list(members) if group else []
        for first in range(0, len(columns), PAGE_COLUMNS):
            if len(parts[-1]) + len(some := columns[first : first + PAGE_COLUMNS]) > PAGE_COLUMNS:
                parts.append([])
            parts[-1] += some
    for kept in (heads + part for part in parts):
        rows = [[row[i] for i in kept] for row in block.rows]
        yield replace(block, columns=[block.columns[i] for i in kept], rows=rows)


def _html_table(block: Block) -> list[str]:
    styles = [' class="figure"' * bool(group) for group, _ in block.columns]

    def row(tag: str, cells: Iterable[Cell]) -> str:
        texts = (
            ("<b>{}</b>" if cell.bold else "{}").format(html.escape(cell.text))
            + f" <small>{html.escape(cell.interval)}</small>" * bool(cell.interval)
            for cell in cells
        )
        tagged = (f"<{tag}{s}>{text}</{tag}>" for s, text in zip(styles, texts, strict=True))
        return f"<tr>{''.join(tagged)}</tr>"

    spans = [f'<th colspan="{width}">{html.escape(g)}</th>' for g, width in _spans(block)]
    return [
        '<div class="wide"><table><thead>',
        f"<tr>{''.join(spans)}</tr>" * any(styles),
        row("th", (Cell(name) for _, name in block.columns)),
        "</thead><tbody>",
        *(row("td", cells) for cells in block.rows),
        "</tbody></table></div>",
    ]


def as_columns(blocks: list[Block]) -> dict[str, list[Any]]:
    """Return the values of all blocks as one table, with None where a block lacks a column."""
    rows = [
        {"Source": block.source, "Note": block.note}
        | {
            _flat(column): cell.text if cell.value is None else cell.value
            for column, cell in zip(block.columns, row, strict=True)
            if cell.text
        }
        for block in blocks
        for row in block.rows
    ]
    names = ["Source", *(_flat(column) for block in blocks for column in block.columns), "Note"]
    return {name: [row.get(name) for row in rows] for name in names}


def write_csv(path: Path, columns: Any) -> None:
    """Write a data frame, or a mapping of columns, for a spreadsheet."""
    write_columns(path, {name: _csv_cells(cells) for name, cells in columns.items()})


def _csv_cells(column: Any) -> Array:
    return np.fromiter(map(_csv_cell, np.asarray(column, object)), object)


def _csv_cell(cell: Any) -> Any:
    if isinstance(cell, float):
        return "" if math.isnan(cell) else f"{cell:.7g}"
    # Without the apostrophe, a spreadsheet would run such text as a formula.
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell


def _spans(block: Block) -> list[tuple[str, int]]:
    """Return each group of columns with its width."""
    return [(group, len([*run])) for group, run in groupby(group for group, _ in block.columns)]


def _flat(column: tuple[str, str]) -> str:
    return ": ".join(filter(None, column))


def _texts(row: list[Cell], escape: Callable[[str], str], bold: str) -> list[str]:
    texts = (escape(f"{cell.text} {cell.interval}") for cell in row)
    return [bold.format(t) if cell.bold else t for cell, t in zip(row, texts, strict=True)]
