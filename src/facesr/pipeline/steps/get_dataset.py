from pathlib import Path
from typing import Any

from facesr.datasets import DATASETS
from facesr.storage import data_folder


def run(ready: Path, dataset: str, settings: dict[str, Any]) -> None:
    """Download the dataset, unless it is in the data folder already, and touch `ready`."""
    DATASETS.create(dataset, **settings).obtain(data_folder())
    ready.touch()
