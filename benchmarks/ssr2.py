"""Time SSR2 in the shape-free frame beside SPAMS, and measure its memory on 40,000 faces.

pip install '.[benchmark]'
python benchmarks/ssr2.py speed
python benchmarks/ssr2.py memory
"""

import argparse
import resource
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from threadpoolctl import threadpool_limits
from timing import head, row, spams_lasso, timed

import facesr
from facesr.datasets import DATASETS
from facesr.datasets.views import View
from facesr.imaging import shapefree
from facesr.methods.pyramids import observed_level
from facesr.pipeline.data import data_folder
from facesr.solvers.recovery import Recovery


def rendered(role, mirror=False):
    dataset, view = DATASETS.create("fei_london"), View(frame="shape_free", mirror=mirror)
    dataset.obtain(data_folder())
    pictures = dataset.pictures(data_folder(), role)
    return np.array([face for picture in pictures for face, _ in view.faces(dataset, picture)])


def fitted(train, validation, scale):
    shrink = facesr.Degradation(scale, kernel="pyramid")
    return facesr.fit("ssr2", train, shrink, validation=validation, region=shapefree.region())


def speed(train, validation, probes):
    """Every solver is given the Gram matrix. Ours also forms the correlations; SPAMS does not."""
    head(
        *("Scale", "Atoms in a code", "SPAMS", "Active set", "Ratio", "SPAMS in float32", "Ratio"),
        *("Augmented Lagrangian", "Excess objective: ours, float32, Lagrangian", "One whole face"),
    )
    for scale in (4, 8, 16):
        model = fitted(train, validation, scale)
        arrays, level, low = (
            model.arrays,
            observed_level(model.task),
            model.task.degradation(probes),
        )
        atoms, penalty = arrays[f"atoms_{level}"], float(arrays["penalty_l1"])
        signals = low[:, arrays[f"mask_{level}"]] - arrays[f"mean_{level}"]
        ours, alm = (
            timed(Recovery(atoms, arrays["gram"], solver).sparse, signals, penalty)
            for solver in ("active_set", "alm")
        )
        sizes = np.count_nonzero(ours[0], axis=1)
        double, single = (
            spams_lasso(atoms, signals, signals @ atoms.T, penalty, dtype, int(1.1 * sizes.max()))
            for dtype in (np.float64, np.float32)
        )
        best, *objectives = (
            np.sum((signals - codes @ atoms) ** 2) / 2 + penalty * np.abs(codes).sum()
            for codes, _ in (double, ours, single, alm)
        )
        ms = [f"{seconds / len(low) * 1000:.2f}" for _, seconds in (double, ours, single, alm)]
        whole = np.median([timed(model.upscale, face[None])[1] for face in low])
        row(
            *(f"{scale}x", f"{sizes.mean():.0f}", ms[0], ms[1], f"{double[1] / ours[1]:.1f}x"),
            *(ms[2], f"{single[1] / ours[1]:.1f}x", ms[3]),
            *(", ".join(f"{each / best - 1:.0e}" for each in objectives), f"{whole * 1000:.1f}"),
        )


def memory(train, validation, probes, count):
    """The faces are augmented: mixes of two training faces, shifted, with another contrast."""
    random = np.random.default_rng(0)
    with TemporaryDirectory() as scratch:
        shape = (count, *shapefree.SHAPE)
        faces = np.lib.format.open_memmap(Path(scratch, "faces.npy"), "w+", np.uint8, shape)
        for face in faces:
            first, second = (
                np.roll(train[random.integers(len(train))], random.integers(-2, 3, 2), (0, 1))
                for _ in range(2)
            )
            share, gain = random.uniform(0.5, 1), random.uniform(0.8, 1.1)
            face[:] = (gain * (share * first + (1 - share) * second)).clip(0, 255)
        model, seconds = timed(fitted, faces, validation, 16)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9  # Linux counts in KiB.
    errors = (model.upscale(model.task.degradation(probes)) - probes)[:, shapefree.region()]
    head("Augmented faces", "Atoms", "Peak memory", "Minutes", "PSNR at 16x")
    row(
        *(f"{count:,}", len(model.arrays["gram"]), f"{peak:.1f} GB", f"{seconds / 60:.1f}"),
        f"{10 * np.log10(255**2 / np.mean(errors**2)):.2f}",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", choices=["speed", "memory"])
    parser.add_argument("--faces", type=int, default=40_000, help="for the part `memory`")
    options = parser.parse_args()
    faces = rendered("train", mirror=True), rendered("validation_probe"), rendered("probe")
    print("CPU time on one thread, in milliseconds for each face unless stated")
    with threadpool_limits(1):
        if options.part == "speed":
            speed(*faces)
        else:
            memory(*faces, options.faces)


if __name__ == "__main__":
    main()
