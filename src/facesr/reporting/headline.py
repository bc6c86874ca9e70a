"""The one small table with which a run ends, as plain text for a terminal."""

from facesr.reporting.runs import Run

MOST_ROWS, MOST_COLUMNS = 16, 5


def headline_table(runs: list[Run]) -> str:
    """Return each run's PSNR and first recogniser's rank-1: methods down, and scales across."""
    upscaled = [run for run in runs if "psnr" in run.metrics]
    metrics = ["psnr", *[f"{name}_rank1" for name in runs[0].recognisers][:1]]
    cells = {(run.row, run.column): _cell(run, metrics) for run in upscaled}
    if _distinct(cells, 1)[MOST_COLUMNS:] and not _distinct(cells, 0)[MOST_COLUMNS + 2 :]:
        cells = {(column, row): text for (row, column), text in cells.items()}
    rows, columns = _distinct(cells, 0), _distinct(cells, 1)
    shown = columns[: MOST_COLUMNS + 2]
    known = {name: info for run in runs for name, info in run.legend.items()}
    lines = [
        [" / ".join(known[name].title for name in metrics if name in known), *shown],
        *([row, *(cells.get((row, column), "") for column in shown)] for row in rows[:MOST_ROWS]),
    ]
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    text = ["  ".join([row.ljust(first), *map(str.rjust, rest, widths)]) for row, *rest in lines]
    partial = rows[MOST_ROWS:] or shown != columns
    return "\n".join(text + ["... and more"] * bool(partial)) + "\n"


def _cell(run: Run, metrics: list[str]) -> str:
    return " / ".join(f"{run.metrics[name].mean():.2f}" for name in metrics if name in run.metrics)


def _distinct(cells: dict[tuple[str, str], str], axis: int) -> list[str]:
    return list(dict.fromkeys(place[axis] for place in cells))
