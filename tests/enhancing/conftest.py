import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from facesr.datasets import DATASETS
from facesr.imaging.landmarks import anchors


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
    return DATASETS.create("orl").pictures(Path("no-data"), "gallery")[0].landmarks


@pytest.fixture
def manifest(tmp_path, monkeypatch):
    """Eight faces at twice their size, half of them with only three points."""
    monkeypatch.setenv("FACESR_CACHE", str(tmp_path / "cache"))
    orl, rows = DATASETS.create("orl"), ["path,subject,points"]
    for i, picture in enumerate(orl.pictures(Path("no-data"), "gallery")[:8]):
        Image.fromarray(orl.read(picture)).resize((184, 224)).save(tmp_path / f"{i}.png")
        xy = 2 * (anchors(picture.landmarks) if i % 2 else picture.landmarks) + 0.5
        rows.append(f"{i}.png,{i},{' '.join(map(str, xy.flat))}")
    (tmp_path / "faces.csv").write_text("\n".join(rows))
    return tmp_path / "faces.csv"
