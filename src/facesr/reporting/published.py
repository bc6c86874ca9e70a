"""Figures printed in the papers, which tables show apart from those measured here."""

from typing import Any

import yaml

from facesr.errors import InputError
from facesr.settings import Settings


class _Table(Settings):
    source: str
    dx: list[float]
    metrics: dict[str, dict[str, list[float]]]


def published_figures(text: str) -> dict[str, Any]:
    """Return a YAML file's `source` and `figures`: a value for each row, dx and metric."""
    try:
        table = _Table(**yaml.safe_load(text))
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
