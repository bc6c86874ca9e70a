"""Faces and photographs in any number and size: LFW's if they are there, and otherwise ORL's."""

import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from types import ModuleType

import numpy as np
from PIL import Image

from benchmarks.cases import QUICK, Bench
from facesr.arrays import Array, Shape
from facesr.datasets import DATASETS
from facesr.datasets.views import View
from facesr.imaging.colour import grey_levels
from facesr.storage import atomic, data_folder, write_columns

TINY = (20, 20)  # At 4x, one position of a patch method: large counts stay affordable.


def source(bench: Bench, preferred: str = "lfw") -> str:
    """Name the dataset that the faces come from. Nothing is downloaded."""
    absent = DATASETS.create(preferred).awaits_download(data_folder())
    return "orl" if absent or bench.size == QUICK else preferred


def registered(bench: Bench, role: str, view: View | None = None) -> Array:
    """Return a role's faces in grey, registered once for all cases."""
    view = view or View()
    name = source(bench, "fei_london" if view.frame == "shape_free" else "lfw")
    file = bench.folder / "inputs" / f"{name}-{role}-{view.frame}.npy"
    if not file.exists():
        dataset = DATASETS.create(name)
        pictures = [p for p in dataset.pictures(data_folder(), role) if p.fold == 0]
        pictures = pictures[: QUICK.training[1] if bench.size == QUICK else None]
        found = (face for picture in pictures for face, _ in view.faces(dataset, picture))
        grey = np.array([grey_levels(face[None])[0].astype(np.uint8) for face in found])
        with atomic(file) as part, part.open("wb") as opened:
            np.save(opened, grey)
    return np.load(file)


def faces(bench: Bench, role: str, count: int, shape: Shape | None = None) -> Array:
    """Return so many of a role's faces. Past the real ones, they are mixes of those."""
    real = registered(bench, role)[:count]
    if shape:
        real = np.array([Image.fromarray(face).resize(shape[::-1]) for face in real])
    return np.array([*real, *mixes(real, count - len(real))])


def mixes(real: Array, count: int) -> Iterator[Array]:
    """Yield mixes of two shifted faces, with another contrast. No two are the same."""
    random = np.random.default_rng(0)
    for _ in range(count):
        first, second = (
            np.roll(real[random.integers(len(real))], random.integers(-2, 3, 2), (0, 1))
            for _ in range(2)
        )
        share, gain = random.uniform(0.5, 1), random.uniform(0.8, 1.1)
        yield (gain * (share * first + (1 - share) * second)).clip(0, 255).astype(np.uint8)


def manifest(bench: Bench, training: int, probes: int) -> Path:
    """Return a user's own dataset of tiny aligned faces, whose people mean nothing."""
    path = bench.folder / "inputs" / f"own-{training}-{probes}" / "faces.csv"
    if not path.exists():
        people, rows = min(bench.size.gallery, probes), []
        counts = {"train": training, "validation_probe": 40, "gallery": people, "probe": probes}
        # Noise keeps any two from counting as copies of one picture.
        random = np.random.default_rng(0)
        for role, count in counts.items():
            (path.parent / role).mkdir(parents=True, exist_ok=True)
            for i, face in enumerate(faces(bench, role, count, TINY)):
                noisy = random.normal(face, 12).clip(0, 255).astype(np.uint8)
                Image.fromarray(noisy).save(path.parent / (name := f"{role}/{i}.png"))
                subject = f"tested{i % people}" if role in ("gallery", "probe") else f"{role}{i}"
                rows.append((name, subject, role, "ab"[i % 2]))
        columns = ("path", "subject", "role", "group")
        write_columns(path, dict(zip(columns, np.transpose(rows), strict=True)))
    return path


def imitations(module: str) -> ModuleType:
    """Return one of the tests' modules that make stand-ins, such as ORL laid out as other sets."""
    sys.path.append(str(Path(__file__).parents[1] / "tests"))
    return import_module(module)
