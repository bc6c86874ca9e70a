from pathlib import Path
from typing import Any

import numpy as np

from facesr.arrays import METHOD_CHUNK, in_chunks, region_or_all
from facesr.evaluation.metric import MetricInfo
from facesr.faces import FaceSet
from facesr.imaging.colour import luma
from facesr.methods.framework.task import Pairs
from facesr.pipeline.folds import members, models_by_fold
from facesr.storage import write_columns

WIDTH = MetricInfo("Half-width", 2, higher_is_better=False, tolerance=0.05)
SCORES = {
    "coverage": MetricInfo("Coverage", higher_is_better=None),  # It should be 0.9.
    "half_width": WIDTH,
    "constant_half_width": WIDTH._replace(title="Constant half-width"),
}


def run(
    models: Path,
    low: Path,
    truth: Path,
    validation: Path,
    validation_low: Path,
    scores: Path,
    settings: dict[str, Any],
) -> None:
    """Learn the model's uncertainty on the validation faces, and score the probes' intervals.

    A probe's coverage is the share of its true pixels that lie within their intervals.
    """
    probes, large, known, small = map(FaceSet.load, (low, truth, validation, validation_low))
    inside = region_or_all(large.region, large.shape)
    errors = np.empty((len(probes), inside.sum()), np.float32)
    covered, half_widths = np.empty((2, len(probes)))
    for fitted, numbers in models_by_fold(models, probes.folds, settings):
        some = members(known, probes.folds[numbers][0])
        model = fitted.calibrated(
            Pairs(known.images, small.images)[some], mask=probes.hidden, region=large.region
        )
        for chunk in in_chunks(numbers, METHOD_CHUNK):
            faces, widths = model.upscale_with_uncertainty(probes.images[chunk], probes.hidden)
            errors[chunk] = off = np.abs(luma(faces) - luma(large.images[chunk]))[:, inside]
            widths = widths[:, inside]
            covered[chunk], half_widths[chunk] = np.mean(off <= widths, axis=1), widths.mean(axis=1)
    # The rival is told the probes' errors, so that it has exactly the same coverage.
    constant = np.quantile(errors, covered.mean(), overwrite_input=True)
    measures = {
        "coverage": covered,
        "half_width": half_widths,
        "constant_half_width": np.full(len(probes), float(constant)),
    }
    write_columns(scores, {"image": probes.names, "subject": probes.subjects} | measures)
