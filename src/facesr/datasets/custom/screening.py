"""Sorting a dataset's pictures into the accepted, the rejected and the faulty."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from facesr.arrays import Shape
from facesr.datasets.custom.folder import read_folder
from facesr.datasets.custom.inspection import Finding
from facesr.datasets.custom.listing import SIDES, TRAIN, ListedPicture
from facesr.datasets.custom.manifest import read_manifest
from facesr.datasets.custom.split import faults_of_roles
from facesr.datasets.custom.survey import Survey
from facesr.errors import InputError

GLANCE = 200  # Pictures to open before bad rows are reported, so that nobody waits long for that.


class Listing(NamedTuple):
    """A folder or manifest, the pictures that it lists, and what is wrong with its other rows."""

    source: Path
    entries: list[ListedPicture]
    bad_rows: list[str]


class Screening:
    """The listed pictures of a folder or manifest, after each has been looked at.

    A picture that is no use is `rejected`, with the reason, and the `accepted` ones go on, with
    their landmarks. A fault, such as a bad row or a leak, is the user's to mend and stops the run.
    """

    def __init__(
        self, listing: Listing, data: Path, aligned: bool, min_eye_distance: float
    ) -> None:
        source, entries, bad_rows = listing
        self.source = source
        self.rejected: dict[ListedPicture, str] = {}
        self._leaks = faults_of_roles(entries)  # These matter only if the pictures are split.
        self._survey = survey = Survey(source, data, aligned)
        try:
            found = survey.look_at(entries, GLANCE if bad_rows else None)
        except InputError as error:
            self._refuse(bad_rows and [*bad_rows, *self._leaks, str(error)])
            raise
        self.shape = _commonest_shape(source, found) if aligned else None
        for entry, finding in found.items():
            if reason := self._objection(entry, finding, min_eye_distance):
                self.rejected[entry] = reason
        # Of several copies, the one to keep has a subject, a held-out role and the most pixels.
        sound = sorted(
            (entry for entry in found if entry not in self.rejected),
            key=lambda e: (
                not e.subject,
                not e.role,
                _is_trained_on(e),
                -found[e].shape[0],
                e.path,
            ),
        )
        for copy, original in survey.duplicates(sound).items():
            self.rejected[copy] = f"a copy of {original.path}"
            if conflict := _conflict(copy, original):
                self._leaks.append(f"{original} and {copy} are the same picture, {conflict}")
        self._refuse(bad_rows and bad_rows + self._leaks)
        self._distinct = sorted((e for e in sound if e not in self.rejected), key=lambda e: e.path)
        self.accepted = [
            entry if aligned else entry.with_role(entry.role, found[entry].landmarks)
            for entry in self._distinct
        ]
        if not self.accepted:
            raise InputError(f"{source}: no picture can be used{self.summary()}")

    def check_for_leaks(self) -> dict[ListedPicture, str]:
        """Refuse if a person or a photograph could end up on both sides of a split.

        All of a person's pictures go to one side, so only a copy under another name can cross.
        Where nobody is named, no name is wrong: such copies are returned, to be left out.
        """
        faults, spare = list(self._leaks), {}
        named = [entry for entry in self._distinct if entry.subject]
        for pair in self._survey.copies_across_subjects(named):
            original, copy = sorted(pair, key=_is_trained_on)
            if conflict := _conflict(copy, original):
                faults.append(f"{original} and {copy} are the same picture, {conflict}")
            else:
                spare[copy] = f"a copy of {original.path}"
        self._refuse(faults)
        return {
            entry: spare[listed]
            for listed, entry in zip(self._distinct, self.accepted, strict=True)
            if listed in spare
        }

    def _refuse(self, faults: list[str]) -> None:
        if faults:
            count = f"{len(faults)} faults" if faults[1:] else "a fault"
            raise InputError("\n  ".join([f"{self.source} has {count}:", *faults]))

    def summary(self) -> str:
        """Return the first few rejections, to end a message with."""
        lines = [f"\n  {entry}: {reason}" for entry, reason in [*self.rejected.items()][:10]]
        return f". Rejected: {len(self.rejected)}, among them{''.join(lines)}" if lines else ""

    def _objection(self, entry: ListedPicture, finding: Finding, min_eye_distance: float) -> str:
        if finding.problem:
            return finding.problem
        if printable(entry.path) != entry.path:
            return "its name is not Unicode text; rename it"
        if self.shape:
            same = finding.shape == self.shape
            return "" if same else f"is {_size(finding.shape)}, not {_size(self.shape)} as most are"
        if finding.eye_distance < min_eye_distance and entry.role != "small_probe":
            return (
                f"too small: {finding.eye_distance:.1f} pixels between the eyes, "
                f"and min_eye_distance is {min_eye_distance:g}"
            )
        return ""


def printable(path: str) -> str:
    return path.encode(errors="backslashreplace").decode()


def list_pictures(source: Path, data: Path) -> Listing:
    """Read a folder or a manifest, without opening any picture."""
    if not source.exists():
        raise InputError(f"{source}: no such folder or manifest")
    entries, faults = (read_folder(source, data), []) if source.is_dir() else read_manifest(source)
    if not (entries or faults):
        raise InputError(f"{source}: holds no pictures (facesr's results do not count)")
    return Listing(source, sorted(entries, key=lambda entry: (entry.line, entry.path)), faults)


def _is_trained_on(entry: ListedPicture) -> bool:
    return SIDES.get(entry.role) == TRAIN


def _conflict(copy: ListedPicture, original: ListedPicture) -> str:
    if copy.anonymous and original.anonymous:
        return ""
    if copy.subject and copy.subject != original.subject:
        return f"of both {original.subject} and {copy.subject}"
    # Within one role a copy is only dropped; across two, the user must say which was meant.
    if copy.role and original.role and copy.role != original.role:
        return f"in both {original.role} and {copy.role}"
    return ""


def _commonest_shape(source: Path, found: dict[ListedPicture, Finding]) -> Shape | None:
    counts = Counter(finding.shape for finding in found.values() if not finding.problem)
    for shape, count in counts.most_common(1):
        if count > counts.total() / 2:
            return shape
        sizes = ", ".join(f"{n} are {_size(each)}" for each, n in counts.most_common(5))
        raise InputError(f"{source}: aligned pictures must have one size, but {sizes}")
    return None


def _size(shape: Shape) -> str:
    return f"{shape[1]} x {shape[0]}"
