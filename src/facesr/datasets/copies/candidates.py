"""Pairing the pictures whose keypoints agree, in a time about proportional to their number."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from facesr.arrays import Array, in_chunks

# Keypoints are sorted by a locality-sensitive hash, and compared only within blocks of that order.
HASHES, HASH_BITS, BLOCK = 8, 24, 256
LEAST_COSINE = 0.9  # Between the descriptors of matching keypoints.
FEWEST_MATCHES = 3
MOST_CANDIDATES = 4  # For each picture.


@dataclass(frozen=True)
class Candidate:
    """Two pictures by number, and (n,) points that match in their face views, as x + iy."""

    first: int
    second: int
    first_points: Array
    second_points: Array
    mirrored: bool


def find_candidates(keypoints: Sequence[Array], sets: Array) -> Iterator[Candidate]:
    """Yield likely copies among pictures with these keypoints, if they are in different `sets`."""
    owners = np.repeat(np.arange(len(keypoints)), [len(each) for each in keypoints])
    if len(np.unique(sets[owners])) < 2:
        return
    every = np.concatenate(keypoints)
    matches = _matches(every["descriptor"], sets[owners])
    pairs = owners[matches[:, 0]] * len(keypoints) + owners[matches[:, 1]]
    order = np.argsort(pairs, kind="stable")
    pairs, starts, votes = np.unique(pairs[order], return_index=True, return_counts=True)
    tried = Counter[int]()
    for index in np.argsort(-votes, kind="stable")[: np.sum(votes >= FEWEST_MATCHES)]:
        first, second = divmod(int(pairs[index]), len(keypoints))
        if min(tried[first], tried[second]) < MOST_CANDIDATES:
            tried.update((first, second))
            theirs = matches[order[starts[index] :][: votes[index]]]
            ones, others = _consistent(*every[theirs.T])
            if len(ones) >= FEWEST_MATCHES:
                mirrored = bool(ones["flipped"][0] != others["flipped"][0])
                yield Candidate(first, second, ones["centre"], others["centre"], mirrored)


def _matches(descriptors: Array, sets: Array) -> Array:
    """Return (n, 2) numbers of keypoints that are alike and in different sets, the lower first."""
    random, mean = np.random.default_rng(0), descriptors.mean(axis=0, dtype=np.float32)
    found = []
    for _ in range(HASHES):
        planes = random.standard_normal((len(mean), HASH_BITS), np.float32)
        bits = (((part - mean) @ planes > 0) for part in in_chunks(descriptors, 2**16))
        hashes = np.concatenate([part @ 2 ** np.arange(HASH_BITS) for part in bits])
        for block in in_chunks(np.argsort(hashes, kind="stable"), BLOCK):
            units = descriptors[block] / np.float32(127)
            cosines = units @ units.T.copy()
            cosines[sets[block, None] == sets[block]] = 0
            nearest = cosines.argmax(axis=1)
            close = cosines[np.arange(len(block)), nearest] > LEAST_COSINE
            lower, higher = np.sort([block[close], block[nearest[close]]], axis=0)
            found.append(lower * len(descriptors) + higher)
    return np.transpose(np.divmod(np.unique(np.concatenate(found)), len(descriptors)))


def _consistent(ones: Array, others: Array) -> tuple[Array, Array]:
    """Keep the largest group of matches that one turn, scaling, shift and mirroring explains."""
    mirrored = ones["flipped"] != others["flipped"]
    centres, axes = (np.where(mirrored, ones[key].conj(), ones[key]) for key in ("centre", "axis"))
    turns = others["axis"] / axes
    expected = turns[:, None] * (centres - centres[:, None])
    error = np.abs(others["centre"] - others["centre"][:, None] - expected)
    agree = (error < 1 + 0.1 * np.abs(expected)) & (mirrored == mirrored[:, None])
    agree &= np.abs(turns / turns[:, None] - 1) < 0.25
    best = agree[agree.sum(axis=1).argmax()]
    return ones[best], others[best]
