"""Every method with its defaults, on grey 67x67 faces at 4x, so with 10 pixels between the eyes.
The batch is the largest that looked like taking under 9 s.
"""

import json
from collections.abc import Iterator

from benchmarks.cases import Bench, Case, Cells, Row
from benchmarks.clock import climb, duration
from benchmarks.fitting import Fitter, upscaling
from benchmarks.inputs import faces, source
from facesr.methods import METHODS


def cases(bench: Bench) -> Iterator[Case]:
    return (Case(name, usual, name) for name in METHODS)


def usual(bench: Bench, name: str) -> Row:
    size, fitter = bench.size, Fitter(bench, name, cut_samples=False)
    yield fitter.cells | {"Faces": f"{size.training[1]:,} of {source(bench)}"}
    model, fitting = fitter(faces(bench, "train", size.training[1]))
    yield {"Fit": duration(fitting)}
    seconds_for = upscaling(model, faces(bench, "probe", size.usual_probes))
    for count, seconds in climb(seconds_for, size.probes[:-1], 3 * size.patience):
        yield batch(count, seconds)
    if bench.authors:
        results = json.loads(bench.authors.read_bytes())["results"]
        theirs = results.get(name) or results.get(f"{name}_k150")
        if each := theirs and theirs["dx10"]["cpu_seconds_per_face"]:
            ratio = each * count / (fitting + seconds)
            yield {"The authors' code, a face": f"{duration(each)} ({ratio:,.0f}x)"}


def batch(count: int, seconds: float) -> Cells:
    if count == 1:
        return {"One face": duration(seconds)}
    return {"Batch": f"{count:,}", "Each of it": duration(seconds / count)}
