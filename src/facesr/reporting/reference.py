"""The committed copy of an experiment's results, and the comparison of a rerun with it."""

import shutil
from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd

from facesr.errors import InputError
from facesr.storage import atomic

KEYS = ["dataset", "conventions", "method", "settings", "scale", "metric"]
# Other processors and library versions round differently, and so flip the odd pixel or close match.
# DFD's k-means can turn such a flip into another codebook.
TOLERANCES = {"psnr": 0.02, "rank1": 0.015, "width": 0.05, "dfd_rank1": 0.03, "dfd_auc": 0.015}
DEFAULT_TOLERANCE = 0.002
# In training a network such differences grow, and end in other weights.
NETWORK_FACTOR = 15


def keep(files: list[Path], results: Path, reference: Path) -> None:
    """Replace the folder `reference` with these files and folders from `results`."""
    with atomic(reference) as copy:
        for file in (file for file in files if file.suffix != ".html"):
            target = copy / file.relative_to(results)
            target.parent.mkdir(parents=True, exist_ok=True)
            if file.is_dir():
                shutil.copytree(file, target, ignore=shutil.ignore_patterns(".*"))
            else:
                shutil.copyfile(file, target)


def verify(
    summary: Path, reference: Path, omitted: Collection[str], networks: Collection[str]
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
    allowed = both.index.get_level_values("metric").map(_tolerance).to_numpy()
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


def _tolerance(metric: str) -> float:
    return TOLERANCES.get(metric, TOLERANCES.get(metric.rpartition("_")[2], DEFAULT_TOLERANCE))
