"""Open sets that ship without landmarks, for which facesr carries model-labelled ones."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import ClassVar

import numpy as np

from facesr.arrays import Array
from facesr.datasets.base import ROLES, Dataset, Picture, checksum
from facesr.datasets.tables import read_table
from facesr.errors import InputError, about
from facesr.imaging.detector import detect_landmarks
from facesr.storage import write_columns

COLUMNS = ("path", "checksum", "points")


class LabelledDataset(Dataset):
    """A set whose (68, 2) landmarks are in `landmark_list`. Other pictures need the detector."""

    landmark_list: ClassVar[Path]

    @abstractmethod
    def folder(self, data: Path) -> Path:
        """Return the folder that the pictures' names start from."""

    def source_files(self, data: Path) -> list[Path]:
        return [self.folder(data)]

    def picture(self, folder: Path, name: str, subject: str, fold: int = 0) -> Picture:
        pinned, landmarks = read_labels(self.landmark_list).get(name, (None, None))
        return Picture(name, folder / name, subject, fold, landmarks, pinned)

    def landmarks(self, picture: Picture, image: Array) -> Array:
        return self.detect(image) if picture.landmarks is None else picture.landmarks

    def detect(self, image: Array) -> Array:
        points = detect_landmarks(image, near=(image.shape[1] / 2, image.shape[0] / 2))
        if points is None:
            raise InputError("the detector finds no face in the middle of the picture")
        return points

    def label(self, data: Path) -> Iterator[tuple[Picture, Array]]:
        """Run the detector on every picture of `landmark_list`'s kind."""
        roles = [role for role in ROLES if role != "small_probe"]
        pictures = {p.name: p for role in roles for p in self.pictures(data, role)}
        for _, picture in sorted(pictures.items()):
            image = self.read(picture)
            with about(picture.path):
                yield picture, self.detect(image)


def write_labels(target: Path, labelled: Iterable[tuple[Picture, Array]]) -> None:
    rows = [
        (picture.name, checksum(picture.path), " ".join(f"{value:g}" for value in points.flat))
        for picture, points in labelled
    ]
    write_columns(target, dict(zip(COLUMNS, np.transpose(rows), strict=True)))


@cache
def read_labels(path: Path) -> dict[str, tuple[str, Array]]:
    """Return each picture's checksum and its 68 points, by name."""
    rows = read_table(path, COLUMNS).values()
    points = np.loadtxt([row["points"] for row in rows]).reshape(len(rows), 68, 2)
    return {row["path"]: (row["checksum"], its) for row, its in zip(rows, points, strict=True)}
