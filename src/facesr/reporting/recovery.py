"""SSR2's figures on sparse recovery: its example of sinusoids, and the sparsity of face codes."""

from itertools import cycle

import numpy as np
from matplotlib.figure import Figure

from facesr.arrays import Array
from facesr.reporting.items import Item
from facesr.reporting.runs import Run, grouped
from facesr.reporting.style import finish_curves, line_styles, panels
from facesr.solvers.recovery import Recovery
from facesr.storage import load_archive

# The example of section 3.2.
LENGTH, SAMPLES = 1000, 50
AMPLITUDES = {10: 0.3, 20: 0.9, 35: 0.5, 45: 0.4}


def sinusoids(runs: list[Run], item: Item) -> Figure:
    """Figure 6: the signal with its samples, and its spectrum."""
    atoms, code, seen = sinusoid_example()
    figure, (row,) = panels(1, 2, width=5)
    _draw_signal(row, "Original", code, atoms)
    row[0].plot(seen, (code @ atoms)[seen], "o", color="tab:red", markersize=4, fillstyle="none")
    return figure


def recovered_sinusoids(runs: list[Run], item: Item) -> Figure:
    """Figure 7: what minimum norm and basis pursuit make of the samples."""
    atoms, code, seen = sinusoid_example()
    recovery, samples = Recovery.over(atoms[:, seen]), code[None] @ atoms[:, seen]
    codes = {"Minimum norm": recovery.ridge, "Basis pursuit": recovery.sparse}
    figure, axes = panels(2, 2, width=5, sharey="col")
    for row, (name, solve) in zip(axes, codes.items(), strict=True):
        found = solve(samples, 0)[0]
        error = np.linalg.norm((found - code) @ atoms) / np.linalg.norm(code @ atoms)
        _draw_signal(row, f"{name}, relative error {error:.1g}", found, atoms)
    return figure


def sinusoid_example() -> tuple[Array, Array, Array]:
    """Return the sines and then the cosines of each frequency, the code, and the seen samples."""
    phases = 2 * np.pi * np.outer(np.arange(LENGTH // 2), np.arange(LENGTH)) / LENGTH
    code = np.zeros(LENGTH)
    code[list(AMPLITUDES)] = list(AMPLITUDES.values())
    seen = np.random.default_rng(0).choice(LENGTH, SAMPLES, replace=False)
    return np.vstack([np.sin(phases), np.cos(phases)]), code, seen


def _draw_signal(row: Array, name: str, code: Array, atoms: Array) -> None:
    row[0].plot(code @ atoms, linewidth=0.8)
    row[0].set(title=name, xlabel="Sample")
    row[1].vlines(np.arange(LENGTH // 2), 0, np.hypot(*code.reshape(2, -1)))
    row[1].set(title="Its spectrum", xlabel="Frequency (Hz)", ylabel="Amplitude")


def sparsity(runs: list[Run], item: Item) -> Figure:
    """Figure 9: each variant's histogram of coefficients, and their share of zeros, by scale."""
    variants = grouped(runs, lambda run: run.row)
    codes = {run: load_archive(run.files["codes"])[1]["values"] for run in runs}
    reach = max(np.percentile(np.abs(values), 95) for values in codes.values())
    edges, styles = np.linspace(-reach, reach, 62), line_styles(run.column for run in runs)
    figure, ((*histograms, shares),) = panels(1, len(variants) + 1, width=4)
    for axis, marker, (name, scales) in zip(histograms, cycle("os^v"), variants.items()):
        for run in scales:
            counts = np.histogram(codes[run], edges)[0]
            axis.stairs(counts / len(codes[run]), edges, **styles[run.column])
        axis.set(title=name, xlabel="Coefficient", ylabel="Share", yscale="log", ylim=(1e-4, 1))
        zeros = [100 * np.mean(codes[run] == 0) for run in scales]
        shares.plot([f"{r.scale:.3g}x" for r in scales], zeros, f"k-{marker}", label=name)
    shares.set(title="Sparsity", xlabel="Magnification", ylabel="Coefficients that are zero (%)")
    return finish_curves(figure)
