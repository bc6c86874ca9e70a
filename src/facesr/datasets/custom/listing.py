"""What a folder or a manifest says of one picture, before the picture is opened."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from facesr.arrays import Array
from facesr.datasets.base import ROLE_GROUPS
from facesr.errors import InputError

MOST_PICTURES = 500_000

# The side of the split that each role is on. A side's name is a role too, which the seed refines.
TRAIN, VALIDATION, TEST = "train", "validation", "test"
SIDES = {
    role: side
    for side, roles in zip((TRAIN, VALIDATION, TEST), ROLE_GROUPS, strict=True)
    for role in (side, *roles)
}
SYNONYMS = {
    "training": TRAIN,
    "dev": VALIDATION,
    "val": VALIDATION,
    "valid": VALIDATION,
    "testing": TEST,
    "query": "probe",
}


@dataclass(frozen=True, eq=False, slots=True)
class ListedPicture:
    """One row of a manifest, or one file of a folder. Its role may be open, or just a side."""

    path: str  # Absolute. Text, since making ten thousand `Path`s takes longer than listing them.
    subject: str = ""  # Empty for a picture that lies in no person's folder.
    role: str = ""
    group: str = ""
    landmarks: Array | None = None  # (3 or 68, 2)
    line: int = 0  # In the manifest, if there is one.

    @property
    def anonymous(self) -> bool:
        """Whether its subject is only its file's name, as in CelebA's list, which names nobody."""
        return self.subject.replace("\\", "/").rpartition("/")[2] == Path(self.path).name

    def with_role(self, role: str, landmarks: Array | None) -> "ListedPicture":
        return ListedPicture(self.path, self.subject, role, self.group, landmarks, self.line)

    def __str__(self) -> str:
        return f"line {self.line} ({self.path})" if self.line else self.path


def canonical_name(text: str) -> str:
    """Return what all spellings of a name share, whatever their case, spacing and Unicode form."""
    plain = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    return " ".join(re.sub("[\u200b\u2060\ufeff]", "", plain).replace("_", " ").split())


def spellings(names: Iterable[str]) -> dict[str, str]:
    """Return one spelling for each name, shared by all with its `canonical_name`."""
    first: dict[str, str] = {}
    return {
        name: first.setdefault(canonical_name(name), name.strip()) for name in sorted(set(names))
    }


def role_named(text: str) -> str:
    role = canonical_name(text.replace("-", " ")).replace(" ", "_")
    return SYNONYMS.get(role, role)


def refuse_too_many(count: int, source: Path) -> None:
    if count > MOST_PICTURES:
        raise InputError(f"{source}: more than {MOST_PICTURES:,} pictures; use a part of them")
