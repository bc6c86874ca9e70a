from dataclasses import replace
from pathlib import Path
from typing import Any

from facesr.reporting.formats import as_columns, as_html, as_latex, as_markdown, write_csv
from facesr.reporting.items import Item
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
    omitted: str,
    files: list[Path] | None = None,
) -> None:
    table = Item(**item)
    blocks = table.maker.load()(load_runs(runs, files or []), table, published)
    blocks[0] = replace(blocks[0], note=f"{blocks[0].note} {omitted}".strip())
    write_text(html, as_html(blocks))
    write_text(markdown, as_markdown(table.title, blocks))
    write_text(latex, as_latex(table.title, blocks))
    write_csv(csv, as_columns(blocks))
