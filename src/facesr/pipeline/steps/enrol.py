from pathlib import Path
from typing import Any

import numpy as np

from facesr.arrays import Arrays, chunkwise, to_bytes
from facesr.evaluation import RECOGNISERS
from facesr.evaluation.recogniser import Examples
from facesr.faces import FaceSet
from facesr.methods import CONVENTIONS
from facesr.pipeline.gallery import features_in_parts
from facesr.storage import save_archive


def run(
    gallery: Path,
    enrolled: Path,
    recogniser: str,
    settings: dict[str, Any],
    degradation: dict[str, Any] | None = None,
    conventions: str = "",
    examples: Path | None = None,
) -> None:
    """Describe the (n, H, W) faces of the `gallery`, and save their (n, features) as `enrolled`.

    A recogniser that learns is first fitted on `examples`, and its arrays are saved too. One that
    matches across resolutions also sees those faces under the `degradation`, and interpolated.
    """
    matcher, known = RECOGNISERS.create(recogniser, **settings), FaceSet.load(gallery)
    arrays: Arrays = {}
    if examples:
        others, enlarged = FaceSet.load(examples), None
        if degradation:
            task = CONVENTIONS.create(conventions, degradation=degradation, shape=others.shape)
            smooth = chunkwise(
                lambda faces: to_bytes(task.interpolate(task.degradation(faces))),
                others.images,
            )
            enlarged = others.showing(smooth).cut_out
        arrays = matcher.fit(Examples(others.cut_out, others.subjects, enlarged))
    features = np.concatenate([*features_in_parts(matcher, arrays, known, probes=False)])
    save_archive(enrolled, {"subjects": known.subjects.tolist()}, arrays | {"gallery": features})
