"""Tables and figures that have left the report, which would pass for the present run's."""

from pathlib import Path

SUFFIXES = {"tables": (".md", ".csv", ".tex", ".html"), "figures": (".png",)}


def remove_dropped_items(results: Path, current: list[Path]) -> None:
    """An item's log tells it from the user's own files."""
    kept = {file.with_suffix("") for file in current}
    for folder, suffixes in SUFFIXES.items():
        for log in list(results.glob(f"logs/{folder}/*.log")):
            if (item := results / folder / log.stem) not in kept:
                for file in (*map(item.with_suffix, suffixes), log):
                    file.unlink(missing_ok=True)
