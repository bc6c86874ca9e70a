from pathlib import Path
from typing import Any

from facesr.reporting.runs import load_runs
from facesr.reporting.style import save_figure
from facesr.reporting.sweeps import draw_sweep, find_sweeps
from facesr.storage import write_text


def run(
    files: list[Path], listing: Path, runs: list[dict[str, Any]], legend: dict[str, Any]
) -> None:
    """Draw a figure for each setting that has several values, beside a `listing` of their names."""
    sweeps = {f"{each.name}.png": each for each in find_sweeps(load_runs(runs, legend, files))}
    for name, sweep in sweeps.items():
        save_figure(draw_sweep(sweep), sweep.title, listing.with_name(name))
    write_text(listing, "".join(f"{name}\n" for name in sorted(sweeps)))
