"""Color FERET (Phillips and others, 2000)."""

import bz2
from pathlib import Path

from facesr.arrays import Array
from facesr.datasets.base import Picture
from facesr.datasets.licensed.annotations import read_xml, xml_points
from facesr.datasets.licensed.choice import Points, draw_per_subject, marked
from facesr.datasets.licensed.folders import LicensedSet, by_stem, find, stem
from facesr.errors import InputError, about
from facesr.imaging.reading import read_bytes, read_image

SOURCE = LicensedSet(
    "feret", "Color FERET", "https://www.nist.gov/itl/products-and-services/color-feret-database"
)
FRONTAL = r"\d{5}_\d{6}_f[ab](_[a-z])?"


def frontal(data: Path, seed: int) -> list[Picture]:
    """Return one frontal picture of each subject."""
    pictures, points = _frontal(data)
    return draw_per_subject(pictures, 1, seed, points)


def all_frontal(data: Path) -> list[Picture]:
    """Return every frontal picture that has points."""
    return marked(*_frontal(data))


def _frontal(data: Path) -> tuple[list[Picture], Points]:
    # The folders that are skipped repeat the pictures' names at smaller sizes.
    found = find(SOURCE.folder(data), rf"{FRONTAL}\.(ppm|ppm\.bz2|xml)", "thumbnails|smaller")
    truths = by_stem([path for path in found if path.suffix.lower() == ".xml"])
    files = by_stem([path for path in found if path.suffix.lower() != ".xml"])
    if not files:
        raise SOURCE.incomplete(data, "pictures like data/images/00001/00001_930831_fa.ppm.bz2")

    def points(picture: Picture) -> Array | None:
        if (truth := truths.get(stem(picture.name))) is None:
            raise SOURCE.incomplete(data, f"{stem(picture.name)}.xml (from data/ground_truths/xml)")
        recording = read_xml(truth)
        with about(truth):
            return xml_points(recording, ("RightEye", "LeftEye", "Mouth"))

    pictures = [Picture(f"feret/{name}", path, f"feret/{name[:5]}") for name, path in files.items()]
    return pictures, points


def read_packed(path: Path) -> Array:
    packed = read_bytes(path)
    try:
        content = bz2.decompress(packed)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be unpacked with bzip2 ({error})") from None
    return read_image(path, content)
