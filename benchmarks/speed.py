"""Time facesr beside SPAMS, on one thread in one run, and beside the LM-CSS authors' own timings.

pip install '.[benchmark]'
python benchmarks/speed.py lasso methods
"""

import argparse
import json
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits
from timing import head, row, spams_lasso, timed

import facesr
from facesr.datasets import DATASETS
from facesr.imaging.colour import grey_levels
from facesr.methods.positions import Position
from facesr.methods.standardised import Standardised
from facesr.pipeline.data import data_folder
from facesr.solvers.lasso import lasso

EYE_DISTANCES = (8, 10, 15, 20)
AUTHORS = {  # The names in the authors' timings, with our method and its settings.
    name: (name.partition("_k")[0], {"k": int(name[7:])} if "_k" in name else {})
    for name in (
        *("eigentransformation", "ne", "position_patch", "sparse_position_patch"),
        *("eigen_patches", "line", "lmcss_k50", "lmcss_k150"),
    )
}


def compare_lasso(train, probes):
    """Every lasso problem that LM-CSS poses for the probes. Our times include the Gram matrices."""
    head(
        *("dx", "SPAMS, ms a face", "Our lasso", "Ratio", "Largest difference"),
        *("Whole LM-CSS", "Share of SPAMS", "SPAMS in float32", "Its largest error"),
    )
    for dx in EYE_DISTANCES:
        shrink = facesr.Degradation(40 / dx)
        low = shrink(probes)
        facesr.fit("lmcss", train, shrink).upscale(low[:16])  # Compiles.
        model, fitting = timed(facesr.fit, "lmcss", train, shrink, k=150)
        whole = fitting + timed(model.upscale, low)[1]
        method, grid = model.method, model.method.grid(model.task)
        seconds, gaps = np.zeros(3), np.zeros(2)
        for window in grid.windows:
            position = Position.at(window, grid, model.arrays, low, model.task)
            atoms, signals, correlations = method.coding_problem(Standardised.of(position))
            ours, taken = timed(lasso, atoms, correlations, method.sparsity)
            seconds[2] += taken
            for i, dtype in enumerate((np.float64, np.float32)):
                theirs, taken = spams_lasso(
                    atoms, signals, correlations, method.sparsity, dtype, 160
                )
                seconds[i] += taken
                gaps[i] = max(gaps[i], np.abs(theirs - ours).max())
        double, single, ours, whole = np.array([*seconds, whole]) / len(probes) * 1000
        row(
            *(dx, f"{double:.1f}", f"{ours:.1f}", f"{double / ours:.1f}x", f"{gaps[0]:.0e}"),
            *(f"{whole:.1f}", f"{whole / double:.2f}", f"{single:.1f}", f"{gaps[1]:.0e}"),
        )


def compare_methods(train, probes, timings):
    """Fitting and upscaling together, for each face, and the authors' seconds over ours."""
    theirs = json.loads(timings.read_text())["results"] if timings else {}
    head("Method", *(f"dx = {dx}" for dx in EYE_DISTANCES), "One face at dx = 10")
    for label, (name, settings) in AUTHORS.items():
        cells, alone = [], {}
        for dx in EYE_DISTANCES:
            shrink = facesr.Degradation(40 / dx)
            low = shrink(probes)
            model, fitting = timed(facesr.fit, name, train, shrink, **settings)
            model.upscale(low[:1])  # Compiles.
            seconds = (fitting + timed(model.upscale, low)[1]) / len(low)
            alone[dx] = timed(model.upscale, low[:1])[1]
            authors = theirs[label][f"dx{dx}"]["cpu_seconds_per_face"] if theirs else 0
            cells.append(
                f"{seconds * 1000:.2f} ms" + f" ({authors / seconds:,.0f}x)" * bool(theirs)
            )
        row(label, *cells, f"{alone[10] * 1000:.0f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="+", choices=["lasso", "methods"])
    parser.add_argument("--dataset", default="lfw", choices=["lfw", "orl"])
    parser.add_argument("--authors", type=Path, help="JSON with the authors' seconds for each face")
    options = parser.parse_args()
    dataset = DATASETS.create(options.dataset)
    dataset.obtain(data_folder())
    train, probes = (
        grey_levels(np.array([dataset.face(p) for p in pictures if p.fold == 0]))
        for pictures in (dataset.pictures(data_folder(), role) for role in ("train", "probe"))
    )
    print(f"{len(train)} training faces and {len(probes)} probes, in CPU time on one thread")
    with threadpool_limits(1):
        if "lasso" in options.parts:
            compare_lasso(train, probes)
        if "methods" in options.parts:
            compare_methods(train, probes, options.authors)


if __name__ == "__main__":
    main()
