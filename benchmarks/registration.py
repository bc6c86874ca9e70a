"""Finding and registering one face, in a small colour photograph and in a large one."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from benchmarks.cases import QUICK, Bench, Case, Row, SkippedError
from benchmarks.clock import best, duration
from benchmarks.inputs import imitations
from facesr.arrays import Array
from facesr.errors import InputError
from facesr.imaging import detector, shapefree
from facesr.imaging.registration import crop, register

# The photograph's width and height, and the face's size as a multiple of ORL's.
PHOTOGRAPHS = {(250, 250): 1.2, (4000, 3000): 15}
FRAME = np.zeros(shapefree.SHAPE, np.uint8)
CALLS: dict[str, Callable[[Array, Array], Any]] = {
    "aligned": register,
    "own_pose": lambda image, points: crop(image, points, 80, rescale=True),
    "shape_free": shapefree.render,
    "from_shape_free": lambda image, points: shapefree.restore(FRAME, points, image.shape[:2]),
    "detector": lambda image, points: detector.detect_landmarks(image),
}


def cases(bench: Bench) -> Iterator[Case]:
    return (Case(name, on_photographs, call) for name, call in CALLS.items())


def on_photographs(bench: Bench, call: Callable[[Array, Array], Any]) -> Row:
    for i, (size, scale) in enumerate(list(PHOTOGRAPHS.items())[: 1 if bench.size == QUICK else 2]):
        shot = imitations("licensed_trees").Shot(1, 1, scale, size)
        image = np.asarray(shot.image())
        if not i:
            try:
                call(image, shot.points)
            except InputError as error:  # dlib is an extra.
                raise SkippedError(error) from None
        yield {"x".join(map(str, size)): duration(best(call, image, shot.points))}
