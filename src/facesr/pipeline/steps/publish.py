from pathlib import Path
from typing import Any

from facesr.pipeline.dropped import remove_dropped_items
from facesr.reporting.page import report_page
from facesr.storage import write_text


def run(files: list[Path], record: Path, page: Path, **contents: Any) -> None:
    remove_dropped_items(page.parent, files)
    write_text(page, report_page(files, record.read_text(encoding="utf-8"), **contents))
