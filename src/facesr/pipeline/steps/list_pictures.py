from pathlib import Path
from typing import Any

from facesr.datasets import DATASETS
from facesr.pipeline.data import data_folder
from facesr.reporting.formats import write_csv


def run(listing: Path, dataset: str, settings: dict[str, Any]) -> None:
    tables = DATASETS.create(dataset, **settings).listings(data_folder())
    write_csv(listing, tables[listing.stem])
