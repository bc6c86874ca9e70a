"""Listing the pictures that files and folders stand for."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from facesr.enhancing import point_files
from facesr.imaging.names import SUFFIXES, walk


@dataclass
class FoundPictures:
    """What the user's files and folders hold. Everything named or found is in one field."""

    pictures: dict[Path, Path] = field(default_factory=dict)  # To their names within the output.
    passed_over: list[Path] = field(default_factory=list)  # In a folder, and no picture by name.
    problems: list[str] = field(default_factory=list)


def list_inputs(paths: list[Path], skipped: list[Path]) -> FoundPictures:
    """Search folders to any depth, but for the `skipped` files and folders within them."""
    inputs = FoundPictures()
    for path in paths:
        if not os.path.isdir(path):  # noqa: PTH112 (This never raises.)
            inputs.pictures.setdefault(path, Path(path.name))
        elif found := _search(path, skipped, inputs):
            inputs.pictures |= {file: file.relative_to(path) for file in found}
        else:
            inputs.problems.append(f"{path}: holds no pictures")
    return inputs


def _search(root: Path, skipped: list[Path], inputs: FoundPictures) -> list[Path]:
    def complain(error: OSError) -> None:
        inputs.problems.append(f"{error.filename}: {error.strerror}")

    pictures, barred = [], set(map(os.path.realpath, skipped))
    for folder, _, files in walk(root, complain, skipped):
        for file in (Path(folder, name) for name in files):
            if os.path.realpath(file) in barred:
                continue
            if file.suffix.lower() in SUFFIXES:
                pictures.append(file)
            elif file.suffix.lower() not in point_files.SUFFIXES:
                inputs.passed_over.append(file)
    return pictures
