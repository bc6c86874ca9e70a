"""The rows that have been measured, kept in a folder, and their Markdown."""

import json
from collections.abc import Iterable
from importlib import import_module

from benchmarks.cases import QUICK, Bench, Cells
from facesr.storage import write_text

PLACES = {"Case": -2, "With": -1, "Peak": 1, "Settings": 2, "Note": 3}  # Other columns have 0.
MOST_GROWTH = 12


class Results:
    def __init__(self, bench: Bench, parts: list[str]) -> None:
        self._file, self._quick = bench.folder / "results.json", bench.size == QUICK
        kept = json.loads(self._file.read_bytes()) if self._file.exists() else {}
        self._rows: dict[str, dict[str, Cells]] = {part: kept.get(part, {}) for part in parts}

    def add(self, part: str, row: Cells) -> None:
        """Keep the row, in place of any earlier one of the same case."""
        self._rows[part][f"{row['Case']} {row.get('With', '')}"] = row
        write_text(self._file, json.dumps(self._rows, indent=1))
        write_text(self._file.with_suffix(".md"), self.markdown())

    def markdown(self) -> str:
        rows = {part: list(rows.values()) for part, rows in self._rows.items()}
        rows["targets"] += [*rows.pop("cores"), *_growth_targets(rows["scaling"])]
        sections = (
            f"## {part.title()}\n\n{import_module(f'benchmarks.{part}').__doc__}\n\n{table(its)}"
            for part, its in rows.items()
            if its
        )
        title = (
            "# A quick run, on fewer faces than stated" if self._quick else "# Benchmark results"
        )
        return "\n\n".join([title, *sections]).replace("\n\n\n", "\n\n") + "\n"


def table(rows: list[Cells]) -> str:
    """Return the rows under every heading that any has, in the order of the fullest."""
    headings = dict.fromkeys(key for row in sorted(rows, key=len, reverse=True) for key in row)
    columns = sorted(headings, key=lambda key: PLACES.get(key, 0))
    cells = ([row.get(column, "") for column in columns] for row in rows)
    return "\n".join(map(line, [columns, ["---"] * len(columns), *cells]))


def line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def target(wanted: str, measured: str, met: bool, agreement: str = "") -> Cells:
    return {
        "Target": wanted,
        "Measured": measured,
        "Agreement": agreement,
        "Met": "yes" if met else "**no**",
    }


def _growth_targets(scaling: list[Cells]) -> Iterable[Cells]:
    """Yield the verdict on each kind of growth. A method with no figure counts against it."""
    for kind in dict.fromkeys(row["With"] for row in scaling):
        cells = {row["Case"]: row.get("Growth") for row in scaling if row["With"] == kind}
        ratios = {name: float(cell.rstrip("x")) for name, cell in cells.items() if cell}
        others = [
            f"{name} {cell or 'not measured'}"
            for name, cell in cells.items()
            if not cell or ratios[name] > MOST_GROWTH
        ]
        measured = f"{len(cells) - len(others)} of {len(cells)} methods are within it"
        measured += f"; {', '.join(others)}" * bool(others)
        wanted = f"Ten times the {kind}: at most {MOST_GROWTH}x the time"
        yield {"Case": "scaling"} | target(wanted, measured, not others)
