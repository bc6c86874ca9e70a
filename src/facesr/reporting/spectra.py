"""LM-CSS's figure 2: faces beside their LBP spectra."""

import numpy as np
from matplotlib.figure import Figure

from facesr.evaluation.texture import lbp_histograms
from facesr.imaging.colour import grey_levels
from facesr.reporting.faces import show, spread_out
from facesr.reporting.items import Item
from facesr.reporting.runs import Run
from facesr.reporting.style import panels

FACES = 3


def spectra(runs: list[Run], item: Item) -> Figure:
    """The original and each method, at the first scale, with the histograms that LBP compares."""
    rivals = [run for run in runs if run.scale == runs[0].scale]
    picks = spread_out(len(rivals[0].scores), FACES)
    rows = [(None, rivals[0].sample(picks, "truth")), *((run, run.sample(picks)) for run in rivals)]
    ratios = [1, 2] * len(picks)
    figure, axes = panels(len(rows), len(ratios), width=2.1, height=1.7, width_ratios=ratios)
    spectra = np.array([lbp_histograms(grey_levels(faces.images)) for _, faces in rows])
    for row, (run, faces), counts in zip(axes, rows, spectra, strict=True):
        row[0].set_ylabel(run.row.replace(" (", "\n(") if run else "Original", fontsize=9)
        for place, (picture, plot) in enumerate(row.reshape(-1, 2)):
            show(picture, faces.images[place])
            plot.plot(counts[place], linewidth=0.4)
            plot.set(ylim=(0, spectra.max()), xlim=(0, spectra.shape[2]))
            plot.tick_params(labelsize=7)
            if run:
                psnr, texture = run.scores.iloc[picks[place]][["psnr", "texture_consistency"]]
                plot.set_title(f"PSNR {psnr:.2f} dB, texture {texture:.3f}", fontsize=9)
    for plot in axes[-1, 1::2]:
        plot.set_xlabel("Pixels with each pattern, cell by cell", fontsize=8)
    return figure
