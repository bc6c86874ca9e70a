"""How sparse SSR2's codes of faces are."""

from itertools import cycle

import numpy as np
from matplotlib.figure import Figure

from facesr.reporting.items import Item
from facesr.reporting.runs import Run, grouped
from facesr.reporting.style import finish_curves, line_styles, panels
from facesr.storage import load_archive


def sparsity(runs: list[Run], item: Item) -> Figure:
    """Figure 9: each variant's histogram of coefficients, and their share of zeros, by scale."""
    variants = grouped(runs, lambda run: run.row)
    codes = {run: load_archive(run.files["encode"])[1]["values"] for run in runs}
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
