"""Finding a picture's points: in one file for many pictures, or in a file beside it."""

import os
from collections import defaultdict
from pathlib import Path

from facesr.enhancing.point_formats import ListedFace, read_faces
from facesr.errors import InputError
from facesr.imaging.names import folded
from facesr.imaging.points import Points

SUFFIXES = (".pts", ".json", ".csv")


class PointFile:
    """A file of points, in which each picture's faces are looked up by the picture's name.

    A file that names no picture holds for all, as for the frames of a fixed camera.
    """

    def __init__(self, path: Path, many: bool = False) -> None:
        """`many` is whether several pictures will be looked up in it."""
        self.path = path
        self._faces: dict[str, list[ListedFace]] = defaultdict(list)
        self._names: dict[str, list[str]] = defaultdict(list)  # By their last part, folded.
        for face in read_faces(path, many):
            self._faces[face.picture].append(face)
        for name in self._faces:
            self._names[folded(name).rpartition("/")[2]].append(name)

    def faces(self, picture: Path | None) -> list[Points]:
        return [face.points() for face in self._faces[self.name_of(picture)]]

    def name_of(self, picture: Path | None) -> str:
        """Return what the file calls the picture: the end of its path, with or without suffix."""
        if list(self._faces) == [""]:
            return ""
        if picture is None:
            raise InputError(f"{self.path} lists pictures by name, and an array has none")
        for path in (picture, picture.with_suffix("")):
            whole = f"/{folded(os.path.abspath(path))}"  # noqa: PTH100 (Links keep their names.)
            names = [n for n in self._names[folded(path.name)] if self._means(n, picture, whole)]
            names = [name for name in names if name.endswith(path.name)] or names
            if names := [name for name in names if len(name) == max(map(len, names))]:
                if len(names) > 1:
                    raise InputError(f"{self.path} has both {names[0]} and {names[1]}")
                return names[0]
        first, *others = filter(None, self._faces)
        hint = " and others" if others else "; without that name they hold for every picture"
        raise InputError(f"{self.path} has no points for it, but for {first}{hint}")

    def _means(self, name: str, picture: Path, whole: str) -> bool:
        if (file := self.path.parent / name.replace("\\", "/")).is_file() and picture.exists():
            return file.samefile(picture)
        return whole.endswith("/" + folded(name).removeprefix("./").lstrip("/"))


class SidecarFinder:
    """Finds the files of points that lie beside a picture, listing each folder only once.

    Those of photo.png are photo.png.pts or photo.pts, and likewise .json and .csv, in any case.
    """

    def __init__(self) -> None:
        self._folders: dict[Path, dict[str, list[Path]]] = {}

    def beside(self, picture: Path) -> list[Path]:
        if picture.parent not in self._folders:
            self._folders[picture.parent] = defaultdict(list)
            for file in sorted(picture.parent.glob("*")):
                if file.suffix.lower() in SUFFIXES:
                    self._folders[picture.parent][folded(file.stem)].append(file)
        files = self._folders[picture.parent]
        found = files[folded(picture.name)] or files[folded(picture.stem)]
        return [file for file in found if file.stem in (picture.name, picture.stem)] or found
