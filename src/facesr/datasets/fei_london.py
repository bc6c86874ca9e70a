"""The two open sets with at least 100 pixels between the eyes, as one."""

from functools import cache
from hashlib import sha256
from pathlib import Path

import numpy as np
from PIL import Image

from facesr.arrays import Array
from facesr.datasets.base import LISTS, Picture
from facesr.datasets.download import download_pictures
from facesr.datasets.labelled import LabelledDataset, read_labels

FEI, LONDON = "fei_normalised", "london"
FEI_PEOPLE = range(1, 201)
LONDON_PEOPLE = (
    1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 18, 19, 20,
    21, 22, 24, 25, 26, 27, 29, 30, 31, 32, 33, 34, 36, 37, 38, 39, 41, 42, 43,
    44, 45, 61, 62, 63, 64, 66, 67, 68, 69, 70, 81, 82, 83, 86, 87, 90, 91, 92,
    94, 96, 97, 99, 100, 101, 102, 103, 104, 105, 107, 108, 112, 113, 114, 115, 117, 118, 119,
    120, 121, 122, 123, 124, 125, 126, 127, 128, 129, 130, 131, 132, 134, 135, 136, 137, 138, 139,
    140, 141, 142, 143, 144, 172, 173,
)  # fmt: skip
# How many of each set's people are tested, and how many validate. The rest train.
HELD_OUT = {FEI: (53, 15), LONDON: (27, 7)}


class FEILondon(LabelledDataset):
    """The frontal faces of FEI (Thomaz and Giraldi) and of London (DeBruine and Jones).

    Everyone has a neutral picture and a smiling one. Of the people tested, one of the two is in
    the gallery and the other is the probe.
    """

    landmark_list = LISTS / "fei-london-landmarks.csv"
    people_of = frozenset({"FEI"})

    fei_urls: tuple[str, ...] = (
        "https://fei.edu.br/~cet/frontalimages_spatiallynormalized_part1.zip",
        "https://fei.edu.br/~cet/frontalimages_spatiallynormalized_part2.zip",
    )
    london_urls: tuple[str, ...] = (
        "https://ndownloader.figshare.com/files/8541961",  # neutral_front.zip
        "https://ndownloader.figshare.com/files/8541964",  # smiling_front.zip
    )

    def folder(self, data: Path) -> Path:
        return data

    def awaits_download(self, data: Path) -> bool:
        return not all((data / part).exists() for part in HELD_OUT)

    def source_files(self, data: Path) -> list[Path]:
        return [data / part for part in HELD_OUT]

    def obtain(self, data: Path) -> None:
        for part, urls in ((FEI, self.fei_urls), (LONDON, self.london_urls)):
            if not (data / part).exists():
                pictures = {
                    name.removeprefix(f"{part}/"): pinned
                    for name, (pinned, _) in read_labels(self.landmark_list).items()
                    if name.startswith(f"{part}/")
                }
                download_pictures(urls, data / part, pictures)

    def pictures(self, data: Path, role: str) -> list[Picture]:
        return [self.picture(data, name, subject) for name, subject, its in _split() if its == role]

    def detect(self, image: Array) -> Array:
        if len(image) < 1000:
            return super().detect(image)
        # Halved, London's faces are the size of FEI's, and the search is four times as quick.
        return super().detect(np.array(Image.fromarray(image).reduce(2))) * 2 + 0.5


@cache
def _split() -> list[tuple[str, str, str]]:
    """Return (picture, subject, role) for every picture."""
    people = {
        FEI: {f"fei{n}": (f"{n}a.jpg", f"{n}b.jpg") for n in FEI_PEOPLE},
        LONDON: {
            f"london{n:03}": (f"neutral_front/{n:03}_03.jpg", f"smiling_front/{n:03}_08.jpg")
            for n in LONDON_PEOPLE
        },
    }
    split, smiling_probe = [], False
    for part, (tested, validating) in HELD_OUT.items():
        # A digest shuffles alike everywhere, which no library's generator promises.
        shuffled = sorted(people[part], key=lambda subject: sha256(subject.encode()).digest())
        for rank, subject in enumerate(shuffled):
            if rank < tested:
                smiling_probe = not smiling_probe
                roles = ("gallery", "probe") if smiling_probe else ("probe", "gallery")
            else:
                roles = ("validation_probe" if rank < tested + validating else "train",) * 2
            names = (f"{part}/{name}" for name in people[part][subject])
            split += [(name, subject, role) for name, role in zip(names, roles, strict=True)]
    return split
