"""Every dataset: listing all its roles, twice, and reading and registering a picture, as the mean
of up to 20 probes. Licensed sets are the tests' small imitations, so their listings say little.
`folder` is a manifest of aligned 20x20 pictures, which its first listing opens and checks.
"""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.cases import Bench, Case, Row, SkippedError
from benchmarks.clock import duration, timed
from benchmarks.inputs import imitations, manifest
from facesr.datasets import DATASETS
from facesr.datasets.base import ROLES, Picture
from facesr.errors import InputError
from facesr.storage import data_folder

SAMPLE = 20


def cases(bench: Bench) -> Iterator[Case]:
    yield from (Case(name, built_in, name) for name in DATASETS if name != "folder")
    for probes in bench.size.probes[-2:]:
        yield Case("folder", own, probes, With=f"{probes:,} probes")


def built_in(bench: Bench, name: str) -> Row:
    dataset, data = DATASETS.create(name), data_folder()
    if dataset.awaits_download(data):
        raise SkippedError("it has not been downloaded")
    if dataset.missing_sets(data):
        builder = "build_ssr2" if name.startswith("multipie") else "build_all"
        data = bench.folder / "inputs" / builder
        if dataset.missing_sets(data):
            getattr(imitations("licensed_trees"), builder)(data)
        yield {"Settings": "an imitation"}
    yield from read(name, data)


def own(bench: Bench, probes: int) -> Row:
    data = bench.folder / "empty"
    shutil.rmtree(data, ignore_errors=True)
    os.environ["FACESR_CACHE"] = str(data)
    path = manifest(bench, bench.size.training[1], probes)
    yield from read("folder", data, path=path, aligned=True)


def read(name: str, data: Path, **settings: Any) -> Row:
    def listing() -> dict[str, list[Picture]]:
        dataset = DATASETS.create(name, **settings)
        return {role: dataset.pictures(data, role) for role in ROLES}

    roles, first = timed(listing)
    yield {
        "Pictures": f"{len({picture.name for its in roles.values() for picture in its}):,}",
        "Listing": duration(first),
        "Again": duration(timed(listing)[1]),
    }
    dataset, sample = DATASETS.create(name, **settings), roles["probe"] or roles["wild_probe"]
    sample = sample[:: len(sample) // SAMPLE + 1]
    try:
        dataset.face(sample[0])
    except InputError as error:  # Some sets need dlib, which is an extra.
        raise SkippedError(error) from None
    yield {"A picture": duration(sum(timed(dataset.face, p)[1] for p in sample) / len(sample))}
