"""Finding pictures that were merely resized or saved again, of which one is enough.

A k-d tree of thumbnails proposes a few neighbours for each picture, and a close look at the face
decides. Two people before the same background share a thumbnail, but not a face. This test is
narrow, so that two shots of one person are both kept. The wide one, for leaks, is `copies`.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import scipy

from facesr.arrays import Array
from facesr.datasets.custom.inspection import Finding, grey_view
from facesr.imaging.landmarks import anchors
from facesr.imaging.reading import read_image

NEIGHBOURS = 4
THUMBNAIL_TOLERANCE = 3  # Grey levels, in any one pixel.
CLOSE_LOOK = 16  # Pixels across the face.
FACE_TOLERANCE = 0.1  # The deviation of the faces' difference, as a share of their own.


def find_duplicates(paths: Sequence[str], findings: Sequence[Finding]) -> dict[int, int]:
    """Return the index of each duplicate with that of its original, the earlier of the two."""
    firsts: dict[str, int] = {}
    originals = {i: firsts.setdefault(found.pixels, i) for i, found in enumerate(findings)}
    originals = {copy: first for copy, first in originals.items() if copy != first}
    read = lru_cache(NEIGHBOURS + 1)(lambda i: read_image(Path(paths[i])))
    same = cache(lambda i, j: _same_face(read(i), read(j), findings[i].landmarks))
    # Duplicates can crowd out other neighbours, so look again until those that remain have none.
    remaining = list(firsts.values())
    while near := dict(_near_duplicates(remaining, findings, same)):
        originals |= near
        remaining = [i for i in remaining if i not in near]
    return originals


def _near_duplicates(
    indices: list[int], findings: Sequence[Finding], same: Callable[[int, int], bool]
) -> Iterator[tuple[int, int]]:
    if len(indices) < 2:
        return
    thumbnails = np.frombuffer(bytes.fromhex("".join(findings[i].thumbnail for i in indices)), "u1")
    tree = scipy.spatial.KDTree(thumbnails.reshape(len(indices), -1))
    _, neighbours = tree.query(
        tree.data, NEIGHBOURS + 1, p=np.inf, distance_upper_bound=THUMBNAIL_TOLERANCE + 0.5
    )
    for place, nearest in enumerate(neighbours.tolist()):
        earlier = (indices[other] for other in sorted(nearest) if other < place)
        if (original := next((j for j in earlier if same(indices[place], j)), None)) is not None:
            yield indices[place], original


def _same_face(image: Array, other: Array, landmarks: Array | None) -> bool:
    """Compare the place of `image`'s face in both, since a detector's points shift in a copy."""
    corners = np.array([[0.0, 0], [1, 1]])
    if landmarks is not None:
        points = anchors(landmarks)
        reach = np.linalg.norm(points[1] - points[0])
        square = points.mean(axis=0) + reach * np.array([[-1], [1]])
        corners = (square / image.shape[1::-1]).clip(0, 1)
    first, second = (
        grey_view(each, (CLOSE_LOOK, CLOSE_LOOK), tuple((corners * each.shape[1::-1]).flat))
        for each in (image, other)
    )
    return bool(np.std(first.astype(float) - second) <= FACE_TOLERANCE * first.std())
