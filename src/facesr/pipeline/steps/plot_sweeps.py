from pathlib import Path
from typing import Any

from facesr.reporting.runs import load_runs
from facesr.reporting.style import save_figure
from facesr.reporting.sweeps import draw_sweep, find_sweeps
from facesr.storage import atomic


def run(files: list[Path], curves: Path, runs: list[dict[str, Any]]) -> None:
    """Draw a curve for every setting that has more than one value."""
    with atomic(curves) as folder:
        folder.mkdir()
        for sweep in find_sweeps(load_runs(runs, files)):
            save_figure(draw_sweep(sweep), sweep.title, folder / f"{sweep.name}.png")
