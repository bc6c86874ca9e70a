from pathlib import Path
from typing import Any

from facesr.reporting.reference import verify


def run(summary: Path, reference: str, **allowances: Any) -> str:
    """Compare each figure of the `summary` with the committed one, and say that they agree."""
    return verify(summary, Path(reference), **allowances)
