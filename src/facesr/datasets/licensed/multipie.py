"""CMU Multi-PIE (Gross and others, 2010)."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from operator import attrgetter
from pathlib import Path

from facesr.arrays import Array
from facesr.datasets.base import Picture
from facesr.datasets.licensed.annotations import read_matrix, upright
from facesr.datasets.licensed.choice import draw_per_subject
from facesr.datasets.licensed.folders import LicensedSet, find, stem
from facesr.errors import about

SOURCE = LicensedSet(
    "multipie",
    "Multi-PIE",
    "https://www.cs.cmu.edu/afs/cs/project/PIE/MultiPie/Multi-Pie/Home.html",
)
ILLUMINATION = "05"  # That of nearly all the LM-CSS authors' pictures.
NO_FLASH = "00"


def frontal(data: Path, seed: int) -> list[Picture]:
    """Return one picture of each subject by the frontal camera, in any expression."""
    shots, labels = _shots(data)
    pictures = [
        _picture(folder, _labelled(labels[shot]) if shot in labels else f"{shot}_{ILLUMINATION}")
        for shot, folder in shots.items()
    ]
    return draw_per_subject(pictures, 1, seed, partial(_points, data, labels))


def neutral(data: Path, sessions: Sequence[int]) -> list[Picture]:
    """Return the frontal pictures without flash or expression: one for each subject and session.

    Their points are those of the same recording under a flash, so only say where the face is.
    """
    shots, labels = _shots(data)
    pictures = []
    for session in sessions:
        if not (theirs := [shot for shot in shots if shot.endswith(f"_{session:02}_01_051")]):
            raise SOURCE.incomplete(data, f"folders like session{session:02}/multiview/001/01")
        pictures += [_picture(shots[shot], f"{shot}_{NO_FLASH}") for shot in theirs]
    pictures.sort(key=attrgetter("name"))
    return [replace(picture, landmarks=_points(data, labels, picture)) for picture in pictures]


def _shots(data: Path) -> tuple[dict[str, Path], dict[str, Path]]:
    """Return the frontal camera's folder for each recording, and the points of those with any."""
    # The set has 750,000 files, so stop at the sessions and work out the names from there.
    found = find(SOURCE.folder(data), r"session0\d|\d{3}_\d\d_\d\d_051_\d\d_lm\.mat")
    labels = sorted((path for path in found if path.suffix), key=_labelled)
    shots = {
        f"{recording.parent.name}_{session.name[-2:]}_{recording.name}_051": recording / "05_1"
        for session in found
        if not session.suffix
        for recording in session.glob("multiview/[0-9][0-9][0-9]/[0-9][0-9]")
    }
    if not shots:
        raise SOURCE.incomplete(data, "folders like session01/multiview/001/01")
    return shots, {_labelled(path)[:-3]: path for path in labels}


def _labelled(label: Path) -> str:
    return stem(label.name).removesuffix("_lm")


def _picture(folder: Path, name: str) -> Picture:
    return Picture(f"multipie/{name}", folder / f"{name}.png", f"multipie/{name[:3]}")


def _points(data: Path, labels: dict[str, Path], picture: Picture) -> Array | None:
    if not picture.path.exists():
        raise SOURCE.incomplete(data, str(picture.path.relative_to(data / SOURCE.key)))
    if (label := labels.get(stem(picture.name)[:-3])) is None:
        return None
    matrix = read_matrix(label, "pts", 68)
    with about(label):
        return upright(matrix[:68])
