"""CAS-PEAL-R1 (Gao and others, 2008). Its points are the two eyes, without a mouth."""

import re
from pathlib import Path

from facesr.arrays import Array
from facesr.datasets.base import Picture
from facesr.datasets.licensed.annotations import as_points, read_lines, upright
from facesr.datasets.licensed.choice import draw
from facesr.datasets.licensed.folders import LicensedSet, by_stem, find, locate, stem
from facesr.errors import InputError, about

SOURCE = LicensedSet("caspeal", "CAS-PEAL-R1", "http://www.jdl.ac.cn/peal/index.html")
EYES = "FaceFP_2.txt"
PROBES = 900


def gallery(data: Path) -> list[Picture]:
    return _listed(data, "Gallery.txt")


def expressions(data: Path, seed: int) -> list[Picture]:
    return draw(_listed(data, "Probe Set_Expression.txt"), PROBES, seed)


def _listed(data: Path, listing: str) -> list[Picture]:
    folder = SOURCE.folder(data)
    if not (lists := find(folder, re.escape(listing), skip="POSE|FRONTAL")):
        raise SOURCE.incomplete(data, f"{listing} (from Evaluation Prototype)")
    files = by_stem(find(folder, r"[a-z]{2}_\d{6}_.*\.tiff?", skip="POSE"))
    paths = {locate(files, line, lists[0]) for line in read_lines(lists[0]).values()}
    if not paths:
        raise InputError(f"{lists[0]}: lists no pictures")
    eyes = {parent: _read_eyes(parent / EYES) for parent in {path.parent for path in paths}}
    return [
        Picture(f"caspeal/{name}", path, f"caspeal/{name[3:9]}", 0, eyes[path.parent].get(name))
        for name, path in sorted(by_stem(list(paths)).items())
    ]


def _read_eyes(path: Path) -> dict[str, Array]:
    eyes = {}
    for number, line in read_lines(path).items():
        name, *cells = line.split()
        with about(f"{path}, line {number}"):
            if len(cells) != 4:
                raise InputError("should be a picture's name and the x and y of two eyes")
            eyes[stem(name)] = upright(as_points(cells))
    return eyes
