from pathlib import Path
from typing import Any

from facesr.reporting.formats import write_csv
from facesr.reporting.headline import headline_table
from facesr.reporting.runs import load_runs
from facesr.reporting.summary import compare_all, per_image, summarise
from facesr.storage import write_text


def run(
    files: list[Path],
    summary: Path,
    comparisons: Path,
    scores: Path,
    headline: Path,
    runs: list[dict[str, Any]],
    legend: dict[str, Any],
    main_runs: int,
) -> None:
    """Write all runs' means, their paired differences, and every score of every probe.

    The `headline` is a short table of the first `main_runs`, which are the main design's.
    """
    loaded = load_runs(runs, legend, files)
    write_csv(summary, summarise(loaded))
    write_csv(comparisons, compare_all(loaded))
    write_csv(scores, per_image(loaded))
    write_text(headline, headline_table(loaded[:main_runs]))
