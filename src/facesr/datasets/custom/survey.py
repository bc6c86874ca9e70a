"""What was found in each of a dataset's files, kept so that each is opened only once."""

import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from facesr.datasets.base import picture_states
from facesr.datasets.copies.keypoints import FaceView, face_view
from facesr.datasets.copies.search import find_copies
from facesr.datasets.custom.duplicates import find_duplicates
from facesr.datasets.custom.inspection import Finding, inspect
from facesr.datasets.custom.listing import ListedPicture
from facesr.errors import InputError
from facesr.imaging.detector import dlib_weights
from facesr.imaging.reading import read_image
from facesr.provenance.code import code_digest
from facesr.provenance.digests import digest
from facesr.storage import load_archive, save_archive

SAVE_EVERY = 60  # Seconds, so that a survey that is killed loses little.


class Survey:
    """The findings for one folder or manifest, kept under `data`/surveys.

    A finding holds while the file's content, its given landmarks and the code are the same.
    """

    def __init__(self, source: Path, data: Path, aligned: bool) -> None:
        self._aligned, self._code = aligned, code_digest((__name__,))
        self._file = data / "surveys" / f"{digest(str(source), aligned)}.npz"
        self._findings: dict[str, Finding] = {}  # By the state of the picture.
        self._states: dict[ListedPicture, str] = {}
        self._compared, self._duplicates = "", dict[int, int]()
        with suppress(InputError, KeyError, TypeError, ValueError):  # Then it is made anew.
            self._load()

    def look_at(
        self, entries: Sequence[ListedPicture], most: int | None = None
    ) -> dict[ListedPicture, Finding]:
        """Return what each picture holds, but open no more than `most` that are new."""
        states = picture_states([(e.path, e.landmarks) for e in entries], self._aligned)
        self._states = dict(zip(entries, states, strict=True))
        new = [entry for entry, state in self._states.items() if state not in self._findings]
        failures = self._inspect(new[:most]) if new else {}
        known = ((entry, self._findings.get(state)) for entry, state in self._states.items())
        return {entry: finding for entry, finding in known if finding} | failures

    def duplicates(self, entries: Sequence[ListedPicture]) -> dict[ListedPicture, ListedPicture]:
        """Return each duplicate among sound pictures, with the earlier one that it repeats."""
        states = [self._states[entry] for entry in entries]
        if self._compared != (compared := digest(states)):
            findings = [self._findings[state] for state in states]
            self._duplicates = find_duplicates([entry.path for entry in entries], findings)
            self._compared = compared
            self._save()
        return {entries[copy]: entries[original] for copy, original in self._duplicates.items()}

    def copies_across_subjects(
        self, entries: Sequence[ListedPicture]
    ) -> list[tuple[ListedPicture, ListedPicture]]:
        """Return the pairs of sound pictures that are one photograph, but of different people."""
        states = [self._states[entry] for entry in entries]

        def view(number: int) -> FaceView:
            image = read_image(Path(entries[number].path))
            return face_view(image, self._findings[states[number]].landmarks)

        cache = self._file.with_name(f"{self._file.stem}-copies")
        pairs = find_copies(states, [entry.subject for entry in entries], view, cache)
        return [(entries[first], entries[second]) for first, second in pairs]

    def _inspect(self, entries: list[ListedPicture]) -> dict[ListedPicture, Finding]:
        """Record the findings, and return those that are not the file's fault and may pass."""
        from tqdm import tqdm

        if not self._aligned:
            _require_detector([entry for entry in entries if entry.landmarks is None])
        failures, saved = {}, time.monotonic()
        try:
            for entry in tqdm(entries, "Surveying", unit=" pictures", delay=1, disable=None):
                try:
                    content = Path(entry.path).read_bytes()
                except OSError as error:
                    failures[entry] = Finding(f"cannot be read ({error.strerror})")
                    continue
                self._findings[self._states[entry]] = inspect(entry, content, self._aligned)
                if time.monotonic() > saved + SAVE_EVERY:
                    self._save()
                    saved = time.monotonic()
        finally:
            if len(failures) < len(entries):
                self._save()
        return failures

    def _load(self) -> None:
        header, arrays = load_archive(self._file)
        if header["code"] == self._code:
            points, start = arrays["points"], 0
            for state, problem, shape, pixels, thumbnail, eyes, count in header["files"]:
                landmarks = points[start : (start := start + count)] if count else None
                finding = Finding(problem, tuple(shape), pixels, thumbnail, eyes, landmarks)
                self._findings[state] = finding
            self._compared, self._duplicates = header["compared"], dict(header["duplicates"])

    def _save(self) -> None:
        files, points = [], [np.empty((0, 2))]
        for state in self._states.values():
            if found := self._findings.get(state):
                points.append(points[0] if found.landmarks is None else found.landmarks)
                facts = (found.shape, found.pixels, found.thumbnail, found.eye_distance)
                files.append((state, found.problem, *facts, len(points[-1])))
        header = {
            "files": files,
            "compared": self._compared,
            "duplicates": [*self._duplicates.items()],
        }
        try:
            save_archive(self._file, {"code": self._code} | header, {"points": np.vstack(points)})
        except OSError as error:
            raise InputError(
                f"{self._file}: {error.strerror}; name a folder that can be written to, "
                "in FACESR_CACHE for enhance or in `data` for an experiment"
            ) from None


def _require_detector(bare: list[ListedPicture]) -> None:
    try:
        if bare:
            dlib_weights("shape_predictor_68_face_landmarks.dat")
    except InputError as error:
        raise InputError(
            f"{len(bare)} of the pictures, such as {bare[0]}, have no landmarks. To find them, "
            f"{error}. Or give them in a manifest's columns; or, for an experiment on pictures "
            "that are aligned and of one size already, set dataset.aligned=true"
        ) from None
