"""Every method with more probes, and with more training faces, in a 20x20 frame at 4x, and the
papers' main ones at 67x67 too. Counts past the dataset's are made up with mixes of its faces. Times
with training faces are the fit plus a fixed batch. Growth is the ratio of the last two times,
scaled to exactly ten times the count.
"""

from collections.abc import Iterator

from benchmarks.cases import Bench, Case, Row
from benchmarks.clock import climb, duration, growth
from benchmarks.fitting import Fitter, upscaling
from benchmarks.inputs import TINY, faces
from facesr.arrays import Shape
from facesr.methods import METHODS

MAIN = ("bicubic", "ne", "eigentransformation", "eigen_patches", "position_patch", "lmcss", "ssr2")


def cases(bench: Bench) -> Iterator[Case]:
    for names, shape, frame in ((list(METHODS), TINY, ""), (MAIN, None, " at 67x67")):
        for name in names:
            yield Case(name, more_probes, name, shape, With=f"probes{frame}")
        for name in filter(lambda name: METHODS[name].learns(), names):
            yield Case(name, more_training, name, shape, With=f"training faces{frame}")


def more_probes(bench: Bench, name: str, shape: Shape | None) -> Row:
    size, fitter = bench.size, Fitter(bench, name, cut_samples=True)
    model, _ = fitter(faces(bench, "train", size.training[1], shape))
    seconds_for, times = upscaling(model, faces(bench, "probe", size.probes[-1], shape)), {}
    for count, seconds in climb(seconds_for, size.probes, 2 * size.patience):
        times[count] = seconds
        shown = dict.fromkeys([1, *list(times)[-2:]])
        yield {"Times": "; ".join(f"{n:,}: {duration(times[n])}" for n in shown)}
    yield fitter.cells | {"Growth": growth(times)}
    if skipped := [f"{count:,}" for count in size.probes if count not in times]:
        yield {"Note": f"skipped: {' and '.join(skipped)}"}


def more_training(bench: Bench, name: str, shape: Shape | None) -> Row:
    size, fitter = bench.size, Fitter(bench, name, cut_samples=True)
    train = faces(bench, "train", size.training[-1], shape)
    probes = faces(bench, "probe", size.usual_probes, shape)
    usual = fitter(train[: size.training[1]])
    *_, (batch, _) = climb(upscaling(usual[0], probes), size.probes[:-1], size.patience / 10)
    yield fitter.cells | {"Batch": f"{batch:,}"}
    times, shown = {}, []
    for count in size.training:
        model, fitting = usual if count == size.training[1] else fitter(train[:count])
        seconds = upscaling(model, probes)(batch)
        times[count] = fitting + seconds
        shown.append(f"{count:,}: {duration(fitting)} + {duration(seconds)}")
        yield {"Times": "; ".join(shown)}
    yield {"Growth": growth(times)}
