from pathlib import Path
from typing import Any

from facesr.datasets import DATASETS
from facesr.reporting.formats import write_csv
from facesr.storage import data_folder


def run(listing: Path, dataset: str, settings: dict[str, Any]) -> None:
    """Write the custom dataset's table that has the name of `listing`: split, or rejected."""
    tables = DATASETS.create(dataset, **settings).listings(data_folder())
    write_csv(listing, tables[listing.stem])
