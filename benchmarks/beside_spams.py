"""Our lasso beside SPAMS, the fastest other solver, with a check that they agree."""

from importlib.util import find_spec

import numpy as np

import facesr
from benchmarks.cases import Bench, Row, SkippedError
from benchmarks.clock import ratio, timed
from benchmarks.fitting import SHRINK, Fitter
from benchmarks.inputs import faces, registered, source
from benchmarks.tables import target
from facesr.arrays import Array
from facesr.datasets.views import View
from facesr.imaging import shapefree
from facesr.methods.lmcss import LMCSS
from facesr.methods.parts.pyramids import observed_level
from facesr.methods.parts.standardised import Standardised
from facesr.methods.positions import Position
from facesr.solvers.lasso import lasso
from facesr.solvers.recovery import Recovery

SAME = 1e-8


def lmcss(bench: Bench) -> Row:
    """Every lasso that LM-CSS poses. Our times include the Gram matrices, and SPAMS's do not."""
    _need_spams()
    size, method = bench.size, LMCSS()
    model, fitting = Fitter(bench, "lmcss", False)(faces(bench, "train", size.training[1]))
    low, grid = SHRINK(faces(bench, "probe", size.usual_probes)), method.grid(model.task)
    ours, double, single, gaps = 0.0, 0.0, 0.0, np.zeros(2)
    for window in grid.windows:
        position = Position.at(window, grid, model.arrays, low, model.task)
        atoms, signals, correlations = method.coding_problem(Standardised.of(position))
        codes, seconds = timed(lasso, atoms, correlations, method.sparsity)
        problem = atoms, signals, correlations, method.sparsity, codes
        (theirs, slow), (rough, fast) = (_spams(*problem, dtype) for dtype in ("f8", "f4"))
        ours, double, single = ours + seconds, double + slow, single + fast
        gaps = np.maximum(gaps, [np.abs(each - codes).max() for each in (theirs, rough)])
    share = (fitting + timed(model.upscale, low)[1]) / double
    yield target(
        "Batched lasso: 5x SPAMS. Whole LM-CSS: 0.25 of SPAMS's lasso alone",
        f"{ratio(double / len(low), ours / len(low))} a face, or {single / ours:.1f}x SPAMS in "
        f"float32. Whole: {share:.3f}",
        double / ours >= 5 and share <= 0.25 and gaps[0] < SAME,
        f"codes within {gaps[0]:.0e}; float32 is off by {gaps[1]:.0e}",
    )


def ssr2(bench: Bench) -> Row:
    """The L1 step in the shape-free frame at 8x. All solvers are given the Gram matrix."""
    _need_spams()
    model, probes = fit_ssr2(bench, 8), registered(bench, "probe", View(frame="shape_free"))
    arrays, level = model.arrays, observed_level(model.task)
    atoms, penalty = arrays[f"atoms_{level}"], float(arrays["penalty_l1"])
    signals = model.task.degradation(probes)[:, arrays[f"mask_{level}"]] - arrays[f"mean_{level}"]
    codes, ours = timed(Recovery(atoms, arrays["gram"]).sparse, signals, penalty)
    problem = atoms, signals, signals @ atoms.T, penalty, codes
    (theirs, double), (_, single) = (_spams(*problem, dtype) for dtype in ("f8", "f4"))
    gap = np.abs(theirs - codes).max() / np.abs(codes).max()
    yield target(
        f"SSR2's lasso at 8x, over {len(atoms)} atoms of {source(bench, 'fei_london')}: 2x SPAMS",
        f"{ratio(double / len(probes), ours / len(probes))} a face, or {single / ours:.1f}x SPAMS "
        "in float32",
        double / ours >= 2 and gap < SAME,
        f"codes within {gap:.0e} of the largest",
    )


def fit_ssr2(bench: Bench, scale: int, train: Array | None = None) -> facesr.Model:
    view = View(frame="shape_free")
    return facesr.fit(
        "ssr2",
        registered(bench, "train", view.but(mirror=True)) if train is None else train,
        facesr.Degradation(scale, kernel="pyramid"),
        validation=registered(bench, "validation_probe", view),
        region=shapefree.region(),
    )


def _need_spams() -> None:
    if not find_spec("spams"):
        raise SkippedError("in the facesr folder, run pip install '.[benchmark]'")


def _spams(
    atoms: Array, signals: Array, correlations: Array, penalty: float, ours: Array, dtype: str
) -> tuple[Array, float]:
    """Return SPAMS's codes and its time, given the Gram matrix and its own layout for free."""
    import spams

    x, gram, q = (np.asfortranarray(a.T, dtype) for a in (signals, atoms @ atoms.T, correlations))
    # It is faster the less room it sets aside for a support, so it is told how much it needs.
    room = int(1.1 * np.count_nonzero(ours, axis=1).max()) + 2
    codes, seconds = timed(spams.lasso, x, Q=gram, q=q, lambda1=penalty, L=room, numThreads=1)
    return codes.T.toarray(), seconds
