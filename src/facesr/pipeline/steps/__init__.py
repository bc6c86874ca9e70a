"""The steps: one module for each rule, with the same name.

A step's `run` takes the rule's input and output files, as paths, and the job's settings, all by
name. Sets of faces are saved `FaceSet`s. Scores are CSV files with a row for each probe, and the
columns `image` and `subject`.
"""

from functools import cache
from pathlib import Path
from pkgutil import iter_modules


@cache
def analysis_names() -> list[str]:
    """Return the steps that the planner finds by themselves; `analyses` explains them."""
    return [module.name for module in iter_modules([str(Path(__file__).parent / "analyses")])]


def module_of(step: str) -> str:
    return f"{__name__}.analyses.{step}" if step in analysis_names() else f"{__name__}.{step}"
