"""Figures printed in the papers, which tables show apart from those measured here."""

from pathlib import Path
from typing import Any

import yaml

from facesr.errors import InputError, about, unknown
from facesr.settings import Settings


def read_published(folders: list[Path], name: str) -> dict[str, Any]:
    """Return the named file's `source` and `figures`: a value for each row, dx and metric."""
    known = {path.stem: path for folder in folders for path in sorted(folder.glob("*.yaml"))}
    if name not in known:
        raise unknown("published table", name, known)
    with about(known[name]):
        return _read(known[name])


class _Table(Settings):
    source: str
    dx: list[float]
    metrics: dict[str, dict[str, list[float]]]


def _read(path: Path) -> dict[str, Any]:
    try:
        table = _Table(**yaml.safe_load(path.read_bytes()))
    except (TypeError, yaml.YAMLError) as error:
        raise InputError(f"should be YAML with the keys source, dx and metrics ({error})") from None
    figures = []
    for metric, rows in table.metrics.items():
        for row, values in rows.items():
            if len(values) != len(table.dx):
                raise InputError(f"{metric} of {row} should have a value for each dx")
            cells = zip(table.dx, values, strict=True)
            figures += [{"row": row, "dx": dx, "metric": metric, "value": v} for dx, v in cells]
    return {"source": table.source, "figures": figures}
