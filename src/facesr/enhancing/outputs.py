"""Naming the files of each result, and writing them so that nothing is lost."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from hashlib import sha256
from io import BytesIO
from itertools import chain, count
from pathlib import Path
from typing import Any

from PIL import Image

from facesr.enhancing.enhancement import Enhancement
from facesr.enhancing.sheet import draw_sheet
from facesr.errors import InputError
from facesr.imaging.names import folded
from facesr.storage import atomic, write_text

_JPEG = {"format": "JPEG", "quality": 95, "subsampling": 0}
_TIFF = {"format": "TIFF", "compression": "tiff_adobe_deflate"}
FORMATS: dict[str, dict[str, Any]] = {
    # Compressing a large picture is most of its time.
    ".png": {"format": "PNG", "compress_level": 3},
    ".tif": _TIFF,
    ".tiff": _TIFF,
    ".bmp": {"format": "BMP"},
    ".webp": {"format": "WEBP", "lossless": True},
    ".jpg": _JPEG,
    ".jpeg": _JPEG,
}


def result_names(pictures: list[Path], folder: Path) -> list[Path]:
    """Return a PNG in `folder` for each relative path, no two alike in any letter case."""
    stems = Counter(folded(str(picture.with_suffix(""))) for picture in pictures)
    taken, names = set(), []
    for picture in pictures:
        stem = str(picture.with_suffix(""))
        # With its suffix where the stem is another picture's, or looks like another's sidecar.
        if stems[folded(stem)] > 1 or Path(folded(stem)).suffix.startswith((".face", ".sheet")):
            stem = str(picture)
        choices = chain([stem], (f"{stem} ({number})" for number in count(2)))
        name = next(choice for choice in choices if folded(choice) not in taken)
        taken.add(folded(name))
        names.append(folder / f"{name}.png")
    return names


@dataclass
class ResultWriter:
    """Writes a result and what goes with it, but never over an input.

    The record, out.json, is always written. `picture`, `crop` and `sheet` say whether out.png,
    out.face.png and out.sheet.png are, and `overwrite` whether earlier results may be replaced.
    """

    picture: bool = True
    crop: bool = False
    sheet: bool = False
    overwrite: bool = False

    def __post_init__(self) -> None:
        self._inputs: set[tuple[int, int]] = set()

    def protect(self, inputs: Iterable[Path]) -> None:
        """Keep these files from being replaced, under whatever name or link."""
        self._inputs.update(filter(None, map(_identity, inputs)))

    def check(self, target: Path, faces: int) -> None:
        for file in self._files(target, faces):
            if _identity(file) in self._inputs:
                raise InputError(f"{file} is an input, which is never replaced")
            if os.path.lexists(file) and not self.overwrite:
                raise InputError(f"{file} exists; choose another output, or --overwrite")
            if os.path.exists(file) and not file.is_file():  # noqa: PTH110 (This never raises.)
                raise InputError(f"{file} is not a plain file")

    def write(self, enhancement: Enhancement, target: Path) -> list[Path]:
        """Put no file in place before all are complete, and the record last."""
        *files, record = self._files(target, len(enhancement.faces))
        hashes = {}
        with atomic(record) as draft, ExitStack() as pictures:
            for file, image in zip(files, self._images(enhancement), strict=True):
                content = _encoded(image, file)
                pictures.enter_context(atomic(file)).write_bytes(content)
                hashes[file.name] = sha256(content).hexdigest()
            text = json.dumps(enhancement.record | {"outputs": hashes}, indent=1)
            write_text(draft, text + "\n")
            self.check(target, len(enhancement.faces))  # Again, as time has passed.
        return [*files, record]

    def _files(self, target: Path, faces: int) -> list[Path]:
        crops = ["face"] if faces == 1 else [f"face{number + 1}" for number in range(faces)]
        kinds = crops * self.crop + ["sheet"] * self.sheet
        sidecars = [target.with_suffix(f".{kind}{target.suffix}") for kind in kinds]
        return [*[target] * self.picture, *sidecars, target.with_suffix(".json")]

    def _images(self, enhancement: Enhancement) -> Iterator[Image.Image]:
        if self.picture:
            yield enhancement.image()
        if self.crop:
            yield from (Image.fromarray(face.pixels) for face in enhancement.faces)
        if self.sheet:
            yield draw_sheet(enhancement)


def _encoded(image: Image.Image, file: Path) -> memoryview:
    """In memory, since Pillow takes no notice if a full disk cuts its last write short."""
    content = BytesIO()
    try:
        image.save(content, **FORMATS[file.suffix.lower()])
    except (OSError, ValueError) as error:  # Such as a side too long for the format.
        raise InputError(f"{file} cannot be written: {error}") from error
    return content.getbuffer()


def _identity(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = path.stat()
        return status.st_dev, status.st_ino
    return None
