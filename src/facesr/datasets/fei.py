from pathlib import Path

from facesr.arrays import Array
from facesr.datasets.base import LISTS, Dataset, Picture
from facesr.datasets.download import download_archive
from facesr.datasets.tables import read_table
from facesr.errors import InputError

COMMIT = "9f2f8658b029e4357e077c57c63b955f2fbc5be6"
FILES = {"train": ("trainingFaces/{}_h.jpg", 360), "probe": ("testFaces/{}_test.jpg", 40)}


class FEI(Dataset):
    """Jiang's benchmark on the FEI faces (Thomaz and Giraldi): two of each person, aligned."""

    shape = (120, 100)
    eye_distance = 42
    people_of = frozenset({"FEI"})

    url: str = f"https://github.com/junjun-jiang/TLcR-RL/archive/{COMMIT}.tar.gz"

    @property
    def registered_already(self) -> bool:
        return True

    def awaits_download(self, data: Path) -> bool:
        return not (data / "fei").exists()

    def obtain(self, data: Path) -> None:
        # GitHub does not promise the same archive twice, so the pictures are pinned instead.
        if self.awaits_download(data):
            download_archive(self.url, data / "fei", f"TLcR-RL-{COMMIT}", pictures=_checksums())

    def pictures(self, data: Path, role: str) -> list[Picture]:
        pattern, count = FILES.get(role, ("", 0))
        names, pinned = (pattern.format(i + 1) for i in range(count)), _checksums()
        return [
            Picture(name, data / "fei" / name, f"{role}{i // 2 + 1}", pinned=pinned[name])
            for i, name in enumerate(names)
        ]

    def face(self, picture: Picture) -> Array:
        face = self.read(picture)
        if face.shape != self.shape:
            raise InputError(f"{picture.path}: should be grey, {self.shape}, not {face.shape}")
        return face


def _checksums() -> dict[str, str]:
    rows = read_table(LISTS / "fei-checksums.csv", ["path", "checksum"]).values()
    return {row["path"]: row["checksum"] for row in rows}
