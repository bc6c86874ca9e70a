"""Seeded choices that depend on the pictures' names alone, never on the order of a folder."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from hashlib import sha256
from operator import attrgetter

from facesr.arrays import Array
from facesr.datasets.base import Picture
from facesr.errors import InputError

# Reads a picture's points, if it has any. Each costs a file or a search, so a choice asks for few.
Points = Callable[[Picture], Array | None]


def draw(pictures: Iterable[Picture], count: int, seed: int) -> list[Picture]:
    """Return up to `count` of the pictures."""
    return sorted(_shuffled(pictures, seed)[:count], key=attrgetter("name"))


def draw_per_subject(
    pictures: Iterable[Picture], count: int, seed: int, points: Points
) -> list[Picture]:
    """Return up to `count` pictures of each subject, with their `points`.

    Pictures without points come last, and no more points are read than the choice needs.
    """
    labelled, bare = defaultdict[str, list[Picture]](list), defaultdict[str, list[Picture]](list)
    for picture in _shuffled(pictures, seed):
        if len(labelled[picture.subject]) < count:
            landmarks = points(picture)
            pile = bare if landmarks is None else labelled
            pile[picture.subject].append(replace(picture, landmarks=landmarks))
    chosen = [p for subject in labelled for p in (labelled[subject] + bare[subject])[:count]]
    return sorted(chosen, key=attrgetter("name"))


def draw_people(pictures: Iterable[Picture], seed: int) -> list[Picture]:
    """Return one picture of each subject, with the subjects in an order that favours nobody."""
    chosen = {picture.subject: picture for picture in _shuffled(pictures, seed)}
    return [chosen[subject] for subject in sorted(chosen, key=lambda name: _lot(name, seed))]


def marked(pictures: Iterable[Picture], points: Points) -> list[Picture]:
    """Return all the pictures that have sound `points`, with them.

    Among tens of thousands a few are slips; more than that mean that the set is being misread.
    """
    chosen, slips = [], []
    for picture in sorted(pictures, key=attrgetter("name")):
        try:
            if (landmarks := points(picture)) is not None:
                chosen.append(Picture(picture.name, picture.path, picture.subject, 0, landmarks))
        except InputError as error:
            slips.append(error)
    if len(slips) > len(chosen) / 100:
        raise slips[0]
    return chosen


def _shuffled(pictures: Iterable[Picture], seed: int) -> list[Picture]:
    distinct = {picture.name: picture for picture in pictures}
    return sorted(distinct.values(), key=lambda picture: _lot(picture.name, seed))


def _lot(name: str, seed: int) -> bytes:
    return sha256(f"{seed} {name}".encode()).digest()
