from pathlib import Path
from typing import Any

from facesr.reporting.page import report_page
from facesr.reporting.sweeps import listed_curves
from facesr.storage import write_text


def run(
    sweeps: Path,
    record: Path,
    headline: Path,
    page: Path,
    files: list[Path] | None = None,
    **contents: Any,
) -> None:
    """Put the items' `files`, the listed `sweeps` and the `record` on one self-contained `page`."""
    text = record.read_text(encoding="utf-8")
    write_text(page, report_page(files or [], listed_curves(sweeps), text, **contents))
