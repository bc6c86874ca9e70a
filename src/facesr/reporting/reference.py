"""Comparing a rerun with the committed copy of its results."""

from collections.abc import Collection, Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from facesr.errors import InputError

KEYS = ["dataset", "conventions", "method", "settings", "scale", "metric"]
# Machines round differently. In training a network that grows, and ends in other weights.
NETWORK_FACTOR = 15


def verify(
    summary: Path,
    reference: Path,
    tolerances: Mapping[str, float],
    omitted: Collection[str],
    networks: Collection[str],
) -> str:
    """Return a line of agreement, or refuse if a figure of `reference` is missing or differs.

    The methods in `omitted` need an extra that is not installed, and are not expected.
    Those in `networks` train one.
    """
    if not reference.is_file():
        raise InputError(f"{reference}: this experiment has no reference results")
    expected, measured = (pd.read_csv(path, keep_default_na=False) for path in (reference, summary))
    expected = expected[~expected["method"].isin(omitted)]
    both = expected.merge(measured, "left", KEYS, suffixes=("_reference", "")).set_index(KEYS)
    allowed = both.index.get_level_values("metric").map(tolerances).to_numpy(float)
    trained = both.index.get_level_values("method").isin(networks)
    allowed = np.where(trained, NETWORK_FACTOR * allowed, allowed)
    agrees = (both["value"] - both["value_reference"]).abs() <= allowed
    if not agrees.all():
        wrong = both.loc[~agrees, ["value_reference", "value"]].to_string(
            max_rows=40, na_rep="missing"
        )
        raise InputError(
            f"{(~agrees).sum()} of {len(both)} figures differ from {reference}:\n{wrong}"
        )
    more = len(measured) - len(both)
    unchecked = f" It lacks {more} more that this run has." if more else ""
    return f"All {len(both)} figures agree with {reference}.{unchecked}"
