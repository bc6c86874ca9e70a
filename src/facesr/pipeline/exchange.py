"""Faces as PNG files, for other programs, and those programs' results read back by name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from unicodedata import normalize

from facesr.arrays import Array
from facesr.errors import InputError
from facesr.faces import MIRRORED, FaceSet
from facesr.imaging.colour import stack_faces
from facesr.imaging.names import SUFFIXES
from facesr.imaging.reading import read_image
from facesr.pipeline.fingerprint import digest

MAX_STEM_BYTES, MAX_LISTED = 180, 30


def file_stems(names: Iterable[str]) -> list[str]:
    """Return a flat, portable file name, less its extension, for each picture."""
    names = list(names)
    stems = {name: _flat(name) for name in names}
    uses = Counter(map(_comparable, stems.values()))
    return [
        stems[name] + (f"_{digest(name)}" if uses[_comparable(stems[name])] > 1 else "")
        for name in names
    ]


def stamp_of_results(folder: Path) -> list[tuple[str, int, int]]:
    """Return what tells one state of a folder of results from another."""
    statuses = {str(path): path.stat() for path in _pictures(folder)}
    return [(path, status.st_size, status.st_mtime_ns) for path, status in statuses.items()]


def read_results(folder: Path, probes: FaceSet) -> Array:
    """Return the large face that `folder` has for each probe, or name all that is amiss."""
    files = defaultdict(list)
    for path in _pictures(folder):
        files[_comparable(path.stem)].append(path)
    faces, faults = [], []
    for stem in file_stems(probes.names):
        try:
            faces.append(_read_result(stem, files[_comparable(stem)], probes))
        except InputError as error:
            faults.append(str(error))
    if faults:
        more = [f"and {len(faults) - MAX_LISTED} more"] * (len(faults) > MAX_LISTED)
        head = f"{folder}: {len(faults)} of {len(probes)} results cannot be scored:"
        raise InputError("\n  ".join([head, *faults[:MAX_LISTED], *more]))
    return stack_faces(faces)


def _read_result(stem: str, paths: list[Path], probes: FaceSet) -> Array:
    if not paths:
        raise InputError(f"{stem}.png is missing")
    if len(paths) > 1:
        raise InputError(f"{paths[0]} and {paths[1]} have the same name")
    face = read_image(paths[0])
    if face.shape[:2] != probes.shape:
        found, wanted = ("{1}x{0}".format(*shape) for shape in (face.shape, probes.shape))
        raise InputError(f"{paths[0]} is {found}, and should be {wanted}")
    return face


def _pictures(folder: Path) -> list[Path]:
    return sorted(
        path for path in folder.rglob("[!.]*") if path.suffix.lower() in SUFFIXES and path.is_file()
    )


def _flat(name: str) -> str:
    name, mirrored, _ = name.partition(MIRRORED)
    plain = name.removesuffix(PurePosixPath(name).suffix)
    stem = re.sub(r"[^\w-]", "_", normalize("NFC", plain)).lstrip("_-") or "face"
    return stem.encode()[-MAX_STEM_BYTES:].decode(errors="ignore") + "_mirrored" * bool(mirrored)


def _comparable(stem: str) -> str:
    """Some file systems ignore letter case, and some take accents apart."""
    return normalize("NFC", stem).casefold()
