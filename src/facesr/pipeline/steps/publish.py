from pathlib import Path
from typing import Any

from facesr.reporting.page import report_page
from facesr.storage import write_text

SUFFIXES = {"tables": (".md", ".csv", ".tex", ".html"), "figures": (".png",)}


def run(files: list[Path], record: Path, page: Path, **contents: Any) -> None:
    _remove_dropped_items(page.parent, files)
    write_text(page, report_page(files, record.read_text(encoding="utf-8"), **contents))


def _remove_dropped_items(results: Path, current: list[Path]) -> None:
    """An earlier run's item would pass for this one's. Its log tells it from the user's files."""
    kept = {file.with_suffix("") for file in current}
    for folder, suffixes in SUFFIXES.items():
        for log in list(results.glob(f"logs/{folder}/*.log")):
            if (item := results / folder / log.stem) not in kept:
                for file in (*map(item.with_suffix, suffixes), log):
                    file.unlink(missing_ok=True)
