"""SSR2's dictionary from 40,000 memory-mapped faces of 225x225, at 16x. The faces are mixes of the
training faces, so this measures the cost, and says nothing of what 40,000 people would gain.
"""

import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.beside_spams import fit_ssr2
from benchmarks.cases import QUICK, Bench, Case, Row
from benchmarks.clock import duration
from benchmarks.inputs import mixes, registered
from facesr.datasets.views import View


def cases(bench: Bench) -> Iterator[Case]:
    yield Case("dictionary", from_mixes, 60 if bench.size == QUICK else 40_000)


def from_mixes(bench: Bench, count: int) -> Row:
    real = registered(bench, "train", View(frame="shape_free", mirror=True))
    with TemporaryDirectory() as scratch:
        shape = (count, *real.shape[1:])
        faces = np.lib.format.open_memmap(Path(scratch, "faces.npy"), "w+", np.uint8, shape)
        for i, face in enumerate(mixes(real, count)):
            faces[i] = face
        start = time.process_time()  # `timed` would stop it.
        model = fit_ssr2(bench, 16, faces)
        seconds = time.process_time() - start
    yield {"Faces": f"{count:,}", "Atoms": str(len(model.arrays["gram"])), "Fit": duration(seconds)}
