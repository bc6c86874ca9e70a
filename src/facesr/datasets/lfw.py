from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path

from pydantic import Field

from facesr.arrays import Array
from facesr.datasets.base import LISTS, ROLE_GROUPS, ROLES, Picture
from facesr.datasets.download import download_archive
from facesr.datasets.labelled import LabelledDataset, read_labels
from facesr.datasets.tables import read_table
from facesr.errors import InputError, about, unknown
from facesr.imaging.detector import detect_small_face
from facesr.storage import user_path

SMALL_FACES = 6


class LFW(LabelledDataset):
    """Labeled Faces in the Wild (Huang and others, 2007), split in the LM-CSS paper's numbers."""

    landmark_list = LISTS / "lfw-landmarks.csv"

    protocol: Path | None = Field(None, description="another split: a CSV of path, subject, role")
    url: str = "https://ndownloader.figshare.com/files/5976018"
    sha256: str = "055f7d9c632d7370e6fb4afc7468d40f970c34a80d4c6f50ffec63f5a8d536c0"

    def folder(self, data: Path) -> Path:
        return data / "lfw"

    def awaits_download(self, data: Path) -> bool:
        return not self.folder(data).exists()

    def source_files(self, data: Path) -> list[Path]:
        return [*([user_path(self.protocol)] if self.protocol else []), self.folder(data)]

    def obtain(self, data: Path) -> None:
        if self.awaits_download(data):
            download_archive(self.url, self.folder(data), "lfw", self.sha256)

    def pictures(self, data: Path, role: str) -> list[Picture]:
        folder = self.folder(data)
        if role == "small_probe":  # Bystanders, who are small in the photographs as they are.
            seen = {name for name, _, its in self._split if its not in ROLE_GROUPS[-1]}
            return [
                Picture(name, folder / name, f"behind {name}", landmarks=points, pinned=pinned)
                for name, (pinned, points) in read_labels(LISTS / "lfw-small-faces.csv").items()
                if name not in seen
            ]
        return [
            self.picture(folder, name, subject) for name, subject, its in self._split if its == role
        ]

    def label_small_faces(self, data: Path) -> Iterator[tuple[Picture, Array]]:
        """Find the first few bystanders in the photographs of the gallery and probes."""
        photographs = self.pictures(data, "gallery") + self.pictures(data, "probe")
        found = ((p, detect_small_face(self.read(p))) for p in photographs)
        return islice(((p, points) for p, points in found if points is not None), SMALL_FACES)

    @cached_property
    def _split(self) -> list[tuple[str, str, str]]:
        return read_split(user_path(self.protocol or LISTS / "lfw-protocol.csv"))


def read_split(path: Path) -> list[tuple[str, str, str]]:
    """Return (picture, subject, role) for each row, in an order that is not the file's."""
    columns = ("path", "subject", "role")
    split, lines = [], dict[str, int]()
    for line, row in read_table(path, columns).items():
        name, role = row["path"].replace("\\", "/"), row["role"].lower().replace(" ", "_")
        with about(f"{path}, line {line}"):
            if empty := [column for column in columns if not row[column]]:
                raise InputError(f"no {empty[0]}")
            if role not in ROLES:
                raise unknown("role", row["role"], ROLES)
            if role == "small_probe":
                raise InputError("small_probe is facesr's own list of bystanders; remove this row")
            if lines.setdefault(name, line) != line:
                raise InputError(f"{name} is on line {lines[name]} too")
            # LFW names each folder after its subject, and the check for leaks relies on subjects.
            subject = name.partition("/")[0]
            if row["subject"].casefold().replace(" ", "_") != subject.casefold():
                raise InputError(f"{name} is not in the folder of subject {row['subject']}")
        split.append((name, subject, role))
    return sorted(split)
