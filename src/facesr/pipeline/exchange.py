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
from facesr.pipeline.configuration.conditions import Capture
from facesr.provenance.digests import digest
from facesr.storage import user_path

MAX_STEM_BYTES, MAX_LISTED = 180, 12
TAG = re.compile(r"_x\d+(p\d+)?(-[0-9a-f]{6})?$")


def file_stems(names: Iterable[str]) -> list[str]:
    """Return a flat, portable file name, less its extension, for each picture."""
    names = list(names)
    stems = {name: _flat(name) for name in names}
    uses = Counter(map(_comparable, stems.values()))
    return [
        stems[name] + (f"_{digest(name)}" if uses[_comparable(stems[name])] > 1 else "")
        for name in names
    ]


def name_tag(capture: Capture, frame: str) -> str:
    """Return the ending of exported probes' names, which says what a result was made for.

    It has the scale, as in _x4 or _x2p67, and a digest of any corruption, other kernel or frame.
    """
    unusual = capture.model_dump(exclude={"scale"}, exclude_defaults=True)
    rest = f"-{digest(unusual, frame)[:6]}" if unusual or frame != "aligned" else ""
    return f"_x{capture.scale:.3g}{rest}".replace(".", "p")


def result_files(folder: Path) -> list[Path]:
    """Return the pictures in a folder of another program's results, at any depth."""
    paths = user_path(folder).rglob("[!.]*")
    return sorted(path for path in paths if path.suffix.lower() in SUFFIXES and path.is_file())


def read_results(folder: Path, probes: FaceSet, tag: str) -> Array:
    """Return the large face that `folder` has for each probe, or name all that is amiss.

    A result has its probe's exported name, with the `tag` or, in all of the folder, without.
    """
    files, tags = defaultdict(list), defaultdict(list)
    for path in result_files(folder):
        files[stem := _comparable(path.stem)].append(path)
        if found := TAG.search(stem):
            tags[stem.removesuffix(found[0])].append(found[0])
    stems = file_stems(probes.names)
    tagged = any(_comparable(stem + tag) in files for stem in stems)
    untagged = not tagged and any(_comparable(stem) in files for stem in stems)
    faces, faults = [], []
    for stem in stems:
        name = stem if untagged else stem + tag
        if paths := files[_comparable(name)]:
            try:
                faces.append(_read_result(paths, probes))
            except InputError as error:
                faults.append(str(error))
        elif others := tags[_comparable(stem)]:
            faults.append(f"{stem}{others[0]} was made for another scale or condition than {name}")
        else:
            faults.append(f"{name}.png is missing")
    if faults:
        more = [f"and {len(faults) - MAX_LISTED} more"] * (len(faults) > MAX_LISTED)
        head = f"{folder}: {len(faults)} of {len(probes)} results cannot be scored:"
        raise InputError("\n  ".join([head, *faults[:MAX_LISTED], *more]))
    return stack_faces(faces)


def _read_result(paths: list[Path], probes: FaceSet) -> Array:
    if len(paths) > 1:
        raise InputError(f"{paths[0]} and {paths[1]} have the same name")
    face = read_image(paths[0])
    if face.shape[:2] != probes.shape:
        found, wanted = ("{1}x{0}".format(*shape) for shape in (face.shape, probes.shape))
        raise InputError(f"{paths[0]} is {found}, and should be {wanted}")
    return face


def _flat(name: str) -> str:
    name, mirrored, _ = name.partition(MIRRORED)
    plain = name.removesuffix(PurePosixPath(name).suffix)
    stem = re.sub(r"[^\w-]", "_", normalize("NFC", plain)).lstrip("_-") or "face"
    return stem.encode()[-MAX_STEM_BYTES:].decode(errors="ignore") + "_mirrored" * bool(mirrored)


def _comparable(stem: str) -> str:
    """Some file systems ignore letter case, and some take accents apart."""
    return normalize("NFC", stem).casefold()
