"""The contract that every dataset keeps."""

from abc import abstractmethod
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import ClassVar

from facesr.arrays import Array, Shape
from facesr.errors import InputError, about
from facesr.imaging.reading import read_bytes, read_image
from facesr.imaging.registration import EYE_DISTANCE, TEMPLATE_SHAPE, register
from facesr.settings import Settings

LISTS = Path(__file__).parent / "lists"

# Nobody may be in two of these groups within one fold.
ROLE_GROUPS = (
    ("train", "extra_train"),
    ("validation_gallery", "validation_probe"),
    ("gallery", "probe", "wild_probe", "small_probe"),
)
ROLES = tuple(role for group in ROLE_GROUPS for role in group)


class MissingSetError(InputError):
    """A licensed set is not there. The message says which, where to apply and where to put it."""


@dataclass(frozen=True, eq=False)
class Picture:
    name: str  # The same on every machine.
    path: Path
    subject: str
    fold: int = 0
    landmarks: Array | None = None  # If the listing has them; see `Dataset.landmarks`.
    pinned: str | None = None  # The `checksum` of the file as its owner ships it.
    group: str = ""  # Scores are broken down by this.


class Dataset(Settings):
    """A whole protocol: which pictures play which role, and how to read them.

    `data` is the folder that holds a subfolder for each set of pictures.
    """

    shape: ClassVar[Shape] = TEMPLATE_SHAPE
    eye_distance: ClassVar[float] = EYE_DISTANCE
    # Whether the set's terms let pictures of its faces be passed on.
    shareable: ClassVar[bool] = False
    # Whether some probes are strangers to the gallery.
    open_set: ClassVar[bool] = False
    # The sets whose people it shows, where another dataset has them under other subjects' names.
    people_of: ClassVar[frozenset[str]] = frozenset()

    @abstractmethod
    def pictures(self, data: Path, role: str) -> list[Picture]:
        """List a role's pictures, if any, in a fixed order. Every run calls this, so open none."""

    def obtain(self, data: Path) -> None:
        """Download the set if it is not there yet."""

    def awaits_download(self, data: Path) -> bool:
        return False

    def missing_sets(self, data: Path) -> list[str]:
        """Return the message of each `MissingSetError` that some role would raise."""
        return []

    @property
    def registered_already(self) -> bool:
        """Whether the pictures are used as they are, with no landmarks."""
        return False

    def frame_shape(self, data: Path) -> Shape:
        return self.shape

    def frame_eye_distance(self, data: Path) -> float | None:
        return self.eye_distance

    def listings(self, data: Path) -> dict[str, dict[str, list[str]]]:
        """Return tables about the pictures, by name, that a run should save with its results."""
        return {}

    def read(self, picture: Picture) -> Array:
        return read_image(picture.path)

    def landmarks(self, picture: Picture, image: Array) -> Array:
        """Return the eyes and mouth, (3, 2), or better iBUG's points, (68, 2)."""
        if picture.landmarks is None:
            raise InputError("no landmarks")
        return picture.landmarks

    def face(self, picture: Picture) -> Array:
        """Return the picture's face in the dataset's common frame."""
        image = self.read(picture)
        with about(picture.path):
            return (
                image
                if self.registered_already
                else register(image, self.landmarks(picture, image))
            )


def checksum(path: Path) -> str:
    return checksum_of(read_bytes(path))


def checksum_of(content: bytes) -> str:
    """Return the start of its SHA-256: enough to notice a change."""
    return sha256(content).hexdigest()[:12]


def refuse_another_edition(pictures: list[Picture], checksums: list[str | None]) -> None:
    """A few edited pictures are the user's business; in a realigned set no landmark would fit."""
    changed = [
        p for p, found in zip(pictures, checksums, strict=True) if p.pinned not in (None, found)
    ]
    if len(changed) > max(20, 0.75 * len(pictures)):
        raise InputError(
            f"{changed[0].path} and {len(changed) - 1} more are not the files that facesr's lists "
            "describe. Use the set's original edition, not a funneled, cropped or converted one"
        )
