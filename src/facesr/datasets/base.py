"""The contract that every dataset keeps."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import ClassVar

from facesr.arrays import Array, Shape
from facesr.errors import InputError, about
from facesr.imaging.reading import read_bytes, read_image
from facesr.imaging.registration import EYE_DISTANCE, TEMPLATE_SHAPE, register
from facesr.provenance.files import content_digests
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
    """One file of a dataset and what its listing says of it, without its pixels."""

    name: str  # Unique in the dataset, and the same on every machine.
    path: Path
    subject: str  # The person whom it shows.
    fold: int = 0  # Of a cross-validation. A picture is listed once for each fold that uses it.
    landmarks: Array | None = None  # (3 or 68, 2), if the listing has them.
    pinned: str | None = None  # The `checksum` of the file as its owner ships it.
    group: str = ""  # Scores are broken down by this.


class Dataset(Settings):
    """A whole protocol: which pictures play which role, and how to read them.

    A subclass needs only the method `pictures`; docs/extending.md has an example. Its fields are
    its settings, as in dataset.folds=2.

    `data` is the folder that holds a subfolder for each set of pictures. The roles are `ROLES`:
    methods learn from "train" and are scored on "probe", recognisers look the probes up in
    "gallery", and the rest are optional. The planner refuses a person in two of `ROLE_GROUPS`.

    Each face is registered to the 67x67 template by its landmarks: (x, y) pixels from 0, either
    (3, 2) for the left eye, right eye and mouth as the viewer sees them, or iBUG's (68, 2).
    Override `landmarks` to find them some other way, `read` for an unusual format, `obtain` and
    `awaits_download` to fetch the set, or `registered_already` and `shape` to use the pictures as
    they are.
    """

    # The (H, W) of its registered faces, and the pixels between their eyes.
    shape: ClassVar[Shape] = TEMPLATE_SHAPE
    eye_distance: ClassVar[float] = EYE_DISTANCE
    # Whether the set's terms let pictures of its faces be passed on.
    shareable: ClassVar[bool] = False
    # Whether some probes are strangers to the gallery.
    open_set: ClassVar[bool] = False
    # The sets whose people it shows, where another dataset has them under other subjects' names.
    people_of: ClassVar[frozenset[str]] = frozenset()
    # Whether its subjects and `people_of` tell all that it shares with other built-in sets.
    built_in: ClassVar[bool] = True

    @abstractmethod
    def pictures(self, data: Path, role: str) -> list[Picture]:
        """List a role's pictures, if any, in a fixed order. Every run calls this, so open none."""

    def obtain(self, data: Path) -> None:
        """Download the set if it is not there yet."""

    def awaits_download(self, data: Path) -> bool:
        """Whether `obtain` still has something to fetch."""
        return False

    def source_files(self, data: Path) -> list[Path]:
        """Return what no run may replace: any manifest or protocol, and the pictures' folders.

        A folder above those is left out, since it may hold the results as well.
        """
        return sorted({p.path.parent for role in ROLES for p in self.pictures(data, role)})

    def missing_sets(self, data: Path) -> list[str]:
        """Return the message of each `MissingSetError` that some role would raise."""
        return []

    @property
    def registered_already(self) -> bool:
        """Whether the pictures are used as they are, with no landmarks."""
        return False

    def frame_shape(self, data: Path) -> Shape:
        """Return the (H, W) of what `face` gives."""
        return self.shape

    def frame_eye_distance(self, data: Path) -> float | None:
        """Return the pixels between the eyes in what `face` gives, if that is known."""
        return self.eye_distance

    def listings(self, data: Path) -> dict[str, dict[str, list[str]]]:
        """Return tables about the pictures, by name, that a run should save with its results."""
        return {}

    def read(self, picture: Picture) -> Array:
        """Return the whole picture, as (H, W) or (H, W, 3) bytes."""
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


def picture_states(pictures: Sequence[tuple[Path | str, Array | None]], aligned: bool) -> list[str]:
    """Return for each (file, landmarks) a digest of all that decides which face is seen in it."""
    contents = content_digests([path for path, _ in pictures])
    return [
        sha256(f"{content} {aligned} ".encode() + _as_bytes(points)).hexdigest()[:24]
        for content, (_, points) in zip(contents, pictures, strict=True)
    ]


def _as_bytes(points: Array | None) -> bytes:
    return b"" if points is None else points.astype(float).tobytes()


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
