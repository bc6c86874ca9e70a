"""Dealing people to the sides of the split, and their pictures to roles.

Each person draws a lot from the seed and their own name, so nothing depends on the order of the
rows, and newcomers seldom move anyone.
"""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256

from facesr.datasets.custom.listing import (
    SIDES,
    TEST,
    TRAIN,
    VALIDATION,
    ListedPicture,
    canonical_name,
)

People = dict[str, list[ListedPicture]]

MATCHING = {TEST: ("gallery", "probe"), VALIDATION: ("validation_gallery", "validation_probe")}
SLACK = 0.2  # How far the lots may take the size of a side from its share.
FEWEST_EXTRA = 20  # People. With fewer, recognisers are better off with all the training faces.


@dataclass(frozen=True)
class Splitter:
    """Gives pictures their roles. `test` and `validation` are shares of all the people, and
    `extra_train` is one of the training people who have several pictures.
    """

    seed: int
    test: float
    validation: float
    extra_train: float

    def roles(self, entries: Iterable[ListedPicture]) -> dict[ListedPicture, str]:
        """Return each picture's role: the one that it was given, if any."""
        people, roles = by_subject(entries), dict[ListedPicture, str]()
        sides = self._sides(people)
        for side in (TRAIN, VALIDATION, TEST):
            theirs = {subject: people[subject] for subject in people if sides[subject] == side}
            roles |= self._training(theirs) if side == TRAIN else self._matching(theirs, side)
        return roles

    def _sides(self, people: People) -> dict[str, str]:
        sides = {e.subject: SIDES[e.role] for each in people.values() for e in each if e.role}
        # A side that the user has chosen is complete, so the rest make up the other sides.
        named = set(sides.values())
        test = 0 if TEST in named else self.test
        validation = 0 if VALIDATION in named else self.validation
        rest = TEST if TRAIN in named and TEST not in named else TRAIN
        lots = {subject: self._lot("side", subject) for subject in people if subject not in sides}
        queue = sorted(lots, key=lots.__getitem__)
        # Identification needs two people with several pictures, so those are dealt first.
        for several in (True, False):
            kind = [subject for subject in queue if (len(people[subject]) > 1) == several]
            count = Counter(sides.values())
            last = not several or len(kind) == len(lots)
            spare = max(len(kind) - (last and not count[rest]), 0)  # Someone must be left.
            tested = min(_size([lots[s] for s in kind], test, 2 - count[TEST]), spare)
            # From the queue's other end, so that one share does not move the other's people.
            validating = _size([1 - lots[s] for s in kind], validation, 2 - count[VALIDATION])
            validating = min(validating, spare - tested, (len(lots) - tested) // 2)
            dealt = [TEST] * tested + [rest] * (len(kind) - tested - validating)
            sides |= zip(kind, dealt + [VALIDATION] * validating, strict=True)
        return sides

    def _training(self, people: People) -> dict[ListedPicture, str]:
        extra = {
            subject
            for subject, theirs in people.items()
            if len(theirs) > 1 and self._lot("extra", subject) < self.extra_train
        }
        given = any(entry.role for theirs in people.values() for entry in theirs)
        if given or len(extra) < FEWEST_EXTRA:
            extra.clear()
        return {
            entry: entry.role or ("extra_train" if subject in extra else TRAIN)
            for subject, theirs in people.items()
            for entry in theirs
        }

    def _matching(self, people: People, side: str) -> dict[ListedPicture, str]:
        """Put one picture of each person in the gallery, if that leaves probes enough."""
        gallery, probe = MATCHING[side]
        roles = {e: "" if e.role == side else e.role for each in people.values() for e in each}
        given = set(roles.values())
        several = sum(len(theirs) > 1 for theirs in people.values())
        enough = several >= max(2, min(len(people) / 5, 10))
        if gallery in given or (enough and probe not in given):
            for theirs in people.values():
                free = [entry for entry in theirs if not roles[entry]]
                if free and all(entry.role != gallery for entry in theirs):
                    roles[min(free, key=self._picture_lot)] = gallery
        return {entry: role or probe for entry, role in roles.items()}

    def _picture_lot(self, entry: ListedPicture) -> tuple[float, str]:
        name = entry.path.rpartition(os.sep)[2]
        return self._lot("gallery", f"{entry.subject}/{name}"), entry.path

    def _lot(self, purpose: str, name: str) -> float:
        """Return a number from 0 to 1."""
        digest = sha256(f"{self.seed} {purpose} {canonical_name(name)}".encode()).digest()
        return int.from_bytes(digest[:8]) / 2**64


def by_subject(entries: Iterable[ListedPicture]) -> People:
    people = defaultdict[str, list[ListedPicture]](list)
    for entry in entries:
        people[entry.subject].append(entry)
    return people


def faults_of_roles(entries: Iterable[ListedPicture]) -> list[str]:
    """Return a message for each subject who is on two sides of the split, or in no gallery."""
    roles = {e: e.role for e in entries if e.subject}
    # A picture whose role is still open may join the gallery.
    undecided = {e.subject for e, role in roles.items() if role in ("", TEST, VALIDATION)}
    faults = [
        f"{entry}: {entry.subject} has a {entry.role}, but is not in its gallery"
        for entry in unenrolled_probes(roles)
        if entry.subject not in undecided
    ]
    for subject, theirs in sorted(by_subject(filter(roles.get, roles)).items()):
        sides = {SIDES[entry.role]: entry for entry in reversed(theirs)}
        if len(sides) > 1:
            places = " and ".join(f"{e.role} in {e}" for _, e in sorted(sides.items()))
            faults.append(f"subject {subject} is on both sides of the split: {places}")
    return faults


def unenrolled_probes(roles: dict[ListedPicture, str]) -> list[ListedPicture]:
    """Return the probes whose subject is absent from their gallery, where there is one."""
    found = []
    for gallery, probe in MATCHING.values():
        if known := {entry.subject for entry, role in roles.items() if role == gallery}:
            found += [e for e, role in roles.items() if role == probe and e.subject not in known]
    return found


def _size(lots: list[float], share: float, least: int) -> int:
    """Count the lots under `share`, but keep a small set from straying far from it by chance."""
    expected = share * len(lots)
    low, high = round(expected * (1 - SLACK)), round(expected * (1 + SLACK))
    return max(min(sum(lot < share for lot in lots), high), low, least if share else 0)
