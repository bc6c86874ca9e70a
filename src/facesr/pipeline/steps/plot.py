from pathlib import Path
from typing import Any

from facesr.reporting.items import Item
from facesr.reporting.runs import load_runs
from facesr.reporting.style import save_figure


def run(
    figure: Path,
    item: dict[str, Any],
    runs: list[dict[str, Any]],
    legend: dict[str, Any],
    files: list[Path] | None = None,
) -> None:
    """Draw the `figure` that the `item` describes, from the `files` of its `runs`."""
    wanted, loaded = Item(**item), load_runs(runs, legend, files or [])
    title = f"{wanted.title} ({loaded[0].source})" if loaded else wanted.title
    save_figure(wanted.maker.load()(loaded, wanted), title, figure)
