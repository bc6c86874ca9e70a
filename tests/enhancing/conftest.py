import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image


@pytest.fixture(scope="package", autouse=True)
def cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FACESR_CACHE", str(folder := tmp_path_factory.getbasetemp() / "cache"))
        yield folder


@pytest.fixture(scope="session")
def inputs():
    return Path(__file__).parents[1] / "data" / "inputs"


@pytest.fixture(scope="session")
def clean(inputs):
    return np.asarray(Image.open(inputs / "clean.png"))


@pytest.fixture(scope="session")
def truth(inputs):
    return np.asarray(Image.open(inputs / "reference" / "truth_x4.png"))


@pytest.fixture(scope="session")
def points(inputs):
    return np.array([*json.loads((inputs / "landmarks.json").read_text())["landmarks"].values()])


@pytest.fixture(scope="session")
def ibug():
    """The 68 points of an upright face."""
    from facesr.datasets import DATASETS

    return DATASETS.create("orl").pictures(Path("no-data"), "gallery")[0].landmarks
