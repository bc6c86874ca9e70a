"""Every recogniser, by the number of 67x67 probes: describing them, and matching their descriptors
with a gallery of 889. Those that learn do so from 100 faces. `onnx` is given a network that
only averages a 112x112 input, so its times are what facesr adds to a real one's.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.cases import Bench, Case, Row, SkippedError
from benchmarks.clock import best, duration, ladder, timed
from benchmarks.fitting import SHRINK
from benchmarks.inputs import faces, imitations
from facesr.arrays import to_bytes
from facesr.errors import InputError
from facesr.evaluation import RECOGNISERS
from facesr.evaluation.recogniser import Examples


def cases(bench: Bench) -> Iterator[Case]:
    return (
        Case(name, recognise, name, step, With=step)
        for name in RECOGNISERS
        for step in ("describing", "matching")
    )


def settings(bench: Bench, name: str) -> dict[str, Path]:
    if name != "onnx":
        return {}
    save = imitations("onnx_models").flattening_model
    return {"model": save(bench.folder / "model.onnx", ("n", 3, 112, 112), pooled=8)}


def recognise(bench: Bench, name: str, step: str) -> Row:
    try:
        recogniser = RECOGNISERS.create(name, **settings(bench, name))
        recogniser.check()
    except (InputError, ModuleNotFoundError) as error:
        raise SkippedError(error) from None
    size, train = bench.size, faces(bench, "train", bench.size.training[0])
    enlarged = to_bytes(SHRINK.enlarge(SHRINK(train), train.shape[1:]))
    arrays, fitting = timed(recogniser.fit, Examples(train, np.arange(len(train)) // 2, enlarged))
    few = recogniser.describe(arrays, train[:20], True)
    if step == "describing":
        yield {"Fit": duration(fitting) * recogniser.learns}
        probes = faces(bench, "probe", size.probes[-1])

        def seconds_for(count: int) -> float:
            return best(recogniser.describe, arrays, probes[:count], True)
    else:
        # Repeated, since describing as many faces would take far longer than matching them.
        gallery = few[10:][np.arange(size.gallery) % 10]
        recogniser.distances(few, few)

        def seconds_for(count: int) -> float:
            return best(recogniser.distances, few[np.arange(count) % 10], gallery)

    yield from ladder(seconds_for, size.probes, size.patience)
