from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from facesr.arrays import METHOD_CHUNK, in_chunks, region_or_all
from facesr.faces import FaceSet
from facesr.imaging.colour import luma
from facesr.methods import METHODS
from facesr.methods.framework.task import Pairs
from facesr.pipeline.folds import members, models_by_fold
from facesr.storage import write_columns


def run(
    models: Path,
    low: Path,
    truth: Path,
    validation: Path,
    validation_low: Path,
    scores: Path,
    settings: dict[str, Any],
) -> None:
    """Calibrate on the validation faces, and score the probes' intervals."""
    probes, large, known, small = map(FaceSet.load, (low, truth, validation, validation_low))
    inside = region_or_all(large.region, large.shape)
    errors = np.empty((len(probes), inside.sum()), np.float32)
    covered, half_widths = np.empty((2, len(probes)))
    for fitted, own in models_by_fold(models, probes.folds):
        some = members(known, probes.folds[own][0])
        model = replace(fitted, method=METHODS.create(fitted.name, **settings)).calibrated(
            Pairs(known.images, small.images)[some], mask=probes.hidden, region=large.region
        )
        for chunk in in_chunks(own, METHOD_CHUNK):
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
