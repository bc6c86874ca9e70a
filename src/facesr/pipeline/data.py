"""Where the pictures are."""

import os
from pathlib import Path

# Jobs get the data folder from here, not from their settings, so that moving it reruns nothing.
DATA_VARIABLE = "FACESR_DATA"


def data_folder() -> Path:
    return Path(os.environ.get(DATA_VARIABLE) or "data").expanduser()
