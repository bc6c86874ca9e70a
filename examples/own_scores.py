"""A metric and a recogniser of your own. Add them to every table with:

facesr run add=examples/own_scores.py
"""

import numpy as np
from scipy.spatial.distance import cdist

import facesr


class MeanError(facesr.Metric):
    """The mean absolute error, in grey levels."""

    title = "MAE"
    decimals = 2
    higher_is_better = False

    def score(self, faces, originals, region):
        return np.abs(faces - originals)[:, region].mean(axis=1)


class Correlation(facesr.Recogniser):
    """The nearest face of the gallery, by the correlation of the pixels."""

    title = "Correlation"

    def describe(self, arrays, faces, probes):
        grey = faces.mean(axis=3) if faces.ndim == 4 else faces
        return grey.reshape(len(faces), -1)

    def distances(self, probes, gallery):
        return cdist(probes, gallery, "correlation")
