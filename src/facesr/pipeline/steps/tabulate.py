from dataclasses import replace
from pathlib import Path
from typing import Any

from facesr.reporting.formats import as_columns, as_html, as_latex, as_markdown, write_csv
from facesr.reporting.items import Item
from facesr.reporting.notes import protocol_note
from facesr.reporting.runs import load_runs
from facesr.storage import write_text


def run(
    markdown: Path,
    csv: Path,
    latex: Path,
    html: Path,
    item: dict[str, Any],
    published: list[dict[str, Any]],
    runs: list[dict[str, Any]],
    legend: dict[str, Any],
    omitted: str,
    files: list[Path] | None = None,
) -> None:
    """Write the table that the `item` describes in four formats, from the `files` of its `runs`.

    `published` has the papers' figures that stand below it, and `omitted` ends its note.
    """
    table, loaded = Item(**item), load_runs(runs, legend, files or [])
    blocks = table.maker.load()(loaded, table, published)
    shown = [*table.metrics, *(name for claim in table.claims for name in claim.metrics)]
    notes = [protocol_note(loaded, shown or legend) if loaded else "", omitted]
    blocks = [
        replace(block, note=" ".join(filter(None, [block.note, *notes])))
        if block.source.startswith("Measured")
        else block
        for block in blocks
    ]
    write_text(html, as_html(blocks))
    write_text(markdown, as_markdown(table.title, blocks))
    write_text(latex, as_latex(table.title, blocks))
    write_csv(csv, as_columns(blocks))
