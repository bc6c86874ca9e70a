import os
from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, Self

from pydantic import Field, field_validator, model_validator

from facesr.arrays import Shape
from facesr.datasets.base import Dataset, Picture
from facesr.datasets.custom.listing import ListedPicture
from facesr.datasets.custom.manifest import manifest_columns
from facesr.datasets.custom.screening import Listing, Screening, list_pictures, printable
from facesr.datasets.custom.split import Splitter, unenrolled_probes
from facesr.errors import InputError
from facesr.storage import user_path

# If nobody is set aside for these, recognisers learn from the methods' faces, and the probes are
# also scored in their own pose.
STAND_INS = {"extra_train": "train", "wild_probe": "probe"}


class CustomDataset(Dataset):
    """Your own pictures: a folder with a subfolder for each person, or a CSV manifest.

    An instance lists the files once, so that all of its roles come from the same split.
    """

    built_in = False

    path: Path = Field(description="the folder or the manifest")
    aligned: bool = Field(
        False, description="whether to use the pictures, of one size, as they are"
    )
    aligned_eye_distance: float | None = Field(None, gt=0, description="in those, for the tables")
    min_eye_distance: float = Field(25, ge=2, description="pixels; smaller faces are rejected")
    seed: int = Field(0, ge=0, description="for the split")
    test: float = Field(0.3, ge=0, lt=1, description="share of the people")
    validation: float = Field(0.1, ge=0, lt=1, description="share of the people")
    extra_train: float = Field(
        0.25, ge=0, le=0.5, description="share of the training people who have several pictures"
    )

    @field_validator("path", mode="before")
    @classmethod
    def _require_path(cls, path: Any) -> Any:
        if path is None or path == "":
            raise ValueError("set dataset.path to a folder of pictures or a CSV manifest")
        return str(path) if isinstance(path, int) else path

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.test + self.validation >= 1:
            raise ValueError("test and validation must leave a share for training")
        if self.aligned_eye_distance and not self.aligned:
            raise ValueError("aligned_eye_distance needs aligned=true")
        return self

    def pictures(self, data: Path, role: str) -> list[Picture]:
        entries, _ = self._split(data)
        if all(entry.role != role for entry in entries):
            role = STAND_INS.get(role, role)
        return _pictures([entry for entry in entries if entry.role == role], _root(entries))

    def usable(self, data: Path) -> list[Picture]:
        """Return every accepted picture, whether or not they can be split."""
        entries = self._screening(data).accepted
        return _pictures(entries, _root(entries))

    def unusable(self, data: Path) -> dict[Path, str]:
        """Return every other picture, and why it was rejected."""
        return {
            Path(entry.path): reason for entry, reason in self._screening(data).rejected.items()
        }

    def listings(self, data: Path) -> dict[str, dict[str, list[str]]]:
        entries, rejected = self._split(data)
        paths, reasons = [printable(entry.path) for entry in rejected], list(rejected.values())
        return {"split": manifest_columns(entries), "rejected": {"path": paths, "reason": reasons}}

    def source_files(self, data: Path) -> list[Path]:
        source, entries, _ = self._listing(data)
        folders = {entry.path.rpartition(os.sep)[0] + os.sep for entry in entries}
        return [source] * source.is_file() + sorted(map(Path, folders))

    def frame_shape(self, data: Path) -> Shape:
        return (self.aligned and self._screening(data).shape) or self.shape

    def frame_eye_distance(self, data: Path) -> float | None:
        return self.aligned_eye_distance if self.aligned else self.eye_distance

    @property
    def registered_already(self) -> bool:
        return self.aligned

    @cached_property
    def _listing(self) -> Callable[[Path], Listing]:
        source = user_path(self.path)
        # A manifest's paths start where it lies, even if it is a link to another place.
        source = source.resolve() if source.is_dir() else source.parent.resolve() / source.name
        return cache(partial(list_pictures, source))

    @cached_property
    def _screening(self) -> Callable[[Path], Screening]:
        limits = self.aligned, self.min_eye_distance
        return cache(lambda data: Screening(self._listing(data), data, *limits))

    @cached_property
    def _split(self) -> Callable[[Path], tuple[list[ListedPicture], dict[ListedPicture, str]]]:
        return cache(self._assign_roles)

    def _assign_roles(self, data: Path) -> tuple[list[ListedPicture], dict[ListedPicture, str]]:
        """Return the pictures that have a role, and the reason why each of the others has none."""
        source, listed, bad_rows = self._listing(data)
        if not bad_rows:  # Before the survey, which is slow and may need the detector.
            _require_people(source, listed)
        screening = self._screening(data)
        copies = screening.check_for_leaks()
        _require_people(source, screening.accepted, screening.summary())
        named = [entry for entry in screening.accepted if entry.subject and entry not in copies]
        roles = Splitter(self.seed, self.test, self.validation, self.extra_train).roles(named)
        rejected = (
            screening.rejected
            | copies
            | {
                entry: "in no person's subfolder"
                for entry in screening.accepted
                if not entry.subject
            }
            | dict.fromkeys(
                unenrolled_probes(roles), "its subject has no usable picture in the gallery"
            )
        )
        assigned = [e.with_role(roles[e], e.landmarks) for e in named if e not in rejected]
        return assigned, dict(sorted(rejected.items(), key=lambda item: item[0].path))


def _require_people(source: Path, entries: Sequence[ListedPicture], detail: str = "") -> None:
    named = [entry for entry in entries if entry.subject]
    if len({entry.subject for entry in named}) < 2 and not any(entry.role for entry in named):
        raise InputError(
            f"{source}: a split needs usable pictures of at least two people, "
            f"each with their own subfolder or subject{detail}"
        )


def _root(entries: Sequence[ListedPicture]) -> int:
    """Return the length of the folder that all paths start with, which their names leave out."""
    paths = [entry.path for entry in entries]
    return os.path.commonprefix(paths).rfind(os.sep) + 1  # noqa: RUF071 (Drives may differ.)


def _pictures(entries: Sequence[ListedPicture], root: int) -> list[Picture]:
    names = (entry.path[root:].replace(os.sep, "/") for entry in entries)
    return [
        Picture(name, Path(e.path), e.subject or name, landmarks=e.landmarks, group=e.group)
        for name, e in zip(names, entries, strict=True)
    ]
