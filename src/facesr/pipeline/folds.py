"""Folds: each has its own training faces, and so its own model."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np

from facesr.arrays import METHOD_CHUNK, Array, in_chunks
from facesr.faces import FaceSet
from facesr.methods import METHODS
from facesr.methods.framework.model import Model, load


def model_file(models: Path, fold: int) -> Path:
    """`models` is the first fold's file, which stands for the others beside it."""
    return models.with_stem(f"fold{fold}")


def models_by_fold(
    models: Path, folds: Array, settings: dict[str, Any]
) -> Iterator[tuple[Model, Array]]:
    """Yield each model with the numbers of the probes it serves: all, if it is the only one.

    `folds` has each probe's fold. Variants that differ only in how they upscale share their files,
    so each model is given the `settings` of the variant that is meant.
    """
    folds = folds * model_file(models, 1).exists()
    for fold in np.unique(folds):
        shared = load(model_file(models, fold))
        method = METHODS.create(shared.name, **settings)
        yield replace(shared, method=method), np.flatnonzero(folds == fold)


def models_by_chunk(
    models: Path, folds: Array, settings: dict[str, Any]
) -> Iterator[tuple[Model, Array]]:
    """The same, with each model once for each chunk of its probes."""
    for model, numbers in models_by_fold(models, folds, settings):
        yield from ((model, chunk) for chunk in in_chunks(numbers, METHOD_CHUNK))


def members(faces: FaceSet, fold: int, count: int | None = None) -> slice | Array:
    """Index the faces of a fold, or of the only one; at most `count`, taken person by person.

    A smaller count gives a subset of a larger one's faces.
    """
    if not faces.folds.any() and count is None:
        return slice(None)  # Unlike an array, this copies no faces.
    numbers = np.flatnonzero(faces.folds == fold * faces.folds.any())
    lots = [crc32(subject.encode()) for subject in faces.subjects[numbers]]
    return np.sort(numbers[np.argsort(lots, kind="stable")[:count]])
