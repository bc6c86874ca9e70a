"""SSR2's example of sparse recovery: four sinusoids, from 5% of their samples."""

import numpy as np
from matplotlib.figure import Figure

from facesr.arrays import Array
from facesr.reporting.items import Item
from facesr.reporting.runs import Run
from facesr.reporting.style import panels
from facesr.solvers.recovery import Recovery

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
