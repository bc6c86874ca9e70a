"""`experiment=lfw` from an empty cache, on one core and on two, by the clock on the wall.

It needs a quiet machine. With --keep, the runs stay in the folders cores_1 and cores_2.
"""

import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks.cases import QUICK, Bench, Case, Row
from benchmarks.clock import command, duration
from benchmarks.experiments import count_jobs, rerun
from benchmarks.tables import target
from facesr.datasets import DATASETS
from facesr.storage import data_folder

SMALL = ["quality", "methods=bicubic", "scales=4"]


def cases(bench: Bench) -> Iterator[Case]:
    yield Case("cores", two_against_one)


def two_against_one(bench: Bench) -> Row:
    quick, data = bench.size == QUICK, data_folder().resolve()
    if not quick:
        DATASETS.create("lfw").obtain(data)
    design = SMALL if quick else ["experiment=lfw"]
    words = ["facesr", "run", *design, f"data={data}"]
    runs, tables = [], set()
    # Two cores go first, so that any compiling counts against the ratio.
    for cores in (2, 1):
        shutil.rmtree(folder := bench.folder / f"cores_{cores}", ignore_errors=True)
        runs.append(command(folder, *words, "--cores", cores, limit=3600))
        tables.add(b"".join(map(Path.read_bytes, sorted(folder.glob("results/*/tables/*.md")))))
    (two, one), jobs = runs, count_jobs(runs[0].output)
    ours, theirs = rerun(folder, words, jobs)
    yield target(
        f"Two cores against one, `{' '.join(design)}`: 1.8x",
        f"{one.wall / two.wall:.2f}x: {duration(two.wall)} against {duration(one.wall)}; CPU "
        f"{duration(two.seconds)} and {duration(one.seconds)}. An idle rerun of its {jobs} jobs "
        f"takes {duration(ours)}, {ours / theirs:.2f}x Snakemake's own",
        one.wall / two.wall >= 1.8 and len(tables) == 1,
        "the same tables" if len(tables) == 1 else "the tables differ",
    )
