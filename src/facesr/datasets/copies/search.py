"""The search for copies from end to end, remembered so that each picture is described once."""

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np

from facesr.arrays import Array
from facesr.datasets.copies.candidates import find_candidates
from facesr.datasets.copies.keypoints import KEYPOINT, FaceView, find_keypoints
from facesr.datasets.copies.verification import is_copy
from facesr.errors import InputError, WriteError
from facesr.provenance.code import code_digest
from facesr.provenance.digests import digest
from facesr.storage import load_archive, save_archive, write_text

Pair = tuple[int, int]


def find_copies(
    states: Sequence[str], sets: Sequence[str], view: Callable[[int], FaceView], cache: Path
) -> list[Pair]:
    """Return the numbers of pictures that show one photograph but are in different `sets`.

    Each picture has one of `states`, which changes whenever `view` of its number would. The
    answer and the keypoints are kept in two files that are named like `cache`.
    """
    code = code_digest((__name__, "facesr.imaging.reading"))
    question, answer = digest(code, states, sets), cache.with_suffix(".json")
    with suppress(OSError, ValueError, KeyError, TypeError):  # Then it is worked out anew.
        return [(first, second) for first, second in json.loads(answer.read_bytes())[question]]
    view = lru_cache(1000)(view)
    keypoints = _keypoints(states, view, cache.with_suffix(".npz"), code)
    candidates = list(find_candidates(keypoints, np.unique(sets, return_inverse=True)[1]))
    pairs = sorted(
        (each.first, each.second)
        for each in _progress(candidates, "Comparing")
        if is_copy(view(each.first), view(each.second), each)
    )
    with suppress(WriteError):  # Without a cache the check is only slower.
        write_text(answer, json.dumps({question: pairs}))
    return pairs


def _keypoints(
    states: Sequence[str], view: Callable[[int], FaceView], file: Path, code: str
) -> list[Array]:
    known: dict[str, Array] = {}
    with suppress(InputError, KeyError, ValueError):
        header, arrays = load_archive(file)
        if header["code"] == code:
            parts = np.split(arrays["keypoints"], np.cumsum(header["counts"]))
            known = dict(zip(header["states"], parts, strict=False))
    none = np.empty(0, KEYPOINT)
    new = {state: number for number, state in enumerate(states) if state not in known}
    try:
        for state, number in _progress(new.items(), "Looking for copies"):
            # A picture that cannot be read is not trained on either, and its job will say why.
            with suppress(InputError):
                known[state] = find_keypoints(view(number))
    finally:
        kept = {state: known[state] for state in states if state in known}
        header = {"code": code, "states": [*kept], "counts": [*map(len, kept.values())]}
        with suppress(WriteError):
            save_archive(file, header, {"keypoints": np.concatenate([none, *kept.values()])})
    return [known.get(state, none) for state in states]


def _progress(items: Iterable, title: str) -> Iterable:
    from tqdm import tqdm  # An idle rerun never needs it.

    return tqdm(items, title, unit=" pictures", delay=1, disable=None)
