"""`facesr landmarks`: remake the lists of points that come with the open datasets."""

from pathlib import Path

from facesr.datasets.fei_london import FEILondon
from facesr.datasets.labelled import write_labels
from facesr.datasets.lfw import LFW
from facesr.datasets.orl import ORL
from facesr.storage import data_folder


def write_landmarks(name: str, output: Path) -> None:
    dataset, data = {"orl": ORL(), "fei_london": FEILondon()}.get(name, LFW()), data_folder()
    dataset.obtain(data)
    write_labels(
        output, LFW().label_small_faces(data) if name == "lfw-small" else dataset.label(data)
    )
