"""Each ratio is of CPU times on one thread, measured side by side in one process or, for commands,
in turn. The lasso, LBP and SSIM take the 67x67 faces of the part `methods`, at 4x.
"""

import os
import re
import shutil
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from statistics import median

import facesr
from benchmarks import beside_spams
from benchmarks.cases import QUICK, Bench, Case, Cells, Row
from benchmarks.clock import command, duration, timed
from benchmarks.experiments import all_reports, count_jobs, rerun
from benchmarks.tables import target
from facesr.pipeline.results import ResultsFolder
from facesr.storage import data_folder

PHOTOGRAPH = Path(__file__).parents[1] / "tests/data/inputs/clean.png"
POINTS = [(17.3, 22.8), (28.2, 23.4), (22.2, 34)]


def cases(bench: Bench) -> Iterator[Case]:
    yield Case("lasso", beside_spams.lmcss)
    yield Case("ssr2_lasso", beside_spams.ssr2)
    for name in ("lbp", "ssim"):
        yield Case(name, beside_scikits, name)
    yield Case("help", help_text)
    yield Case("enhance", enhance)
    yield Case("rerun", idle_rerun)
    yield Case("largest_rerun", largest_rerun)


def beside_scikits(bench: Bench, name: str) -> Row:
    """Imported this late, since scikit-learn would add to the memory of every case."""
    return getattr(import_module("benchmarks.beside_scikits"), name)(bench)


def help_text(bench: Bench) -> Row:
    ours, theirs = (
        median(command(bench.folder, *words).seconds for _ in range(3))
        for words in (("facesr", "--help"), ("python", "-c", "import numpy, pandas"))
    )
    yield target(
        "`facesr --help`: no slower than importing numpy and pandas",
        f"{duration(ours)} against {duration(theirs)}",
        ours <= theirs,
    ) | {"Peak": ""}


def enhance(bench: Bench) -> Row:
    from numba.core.event import install_recorder

    folder = bench.folder / "enhance"
    shutil.rmtree(folder, ignore_errors=True)
    os.environ["FACESR_CACHE"] = str(folder / "cache")
    left, right, mouth = (f"{x},{y}" for x, y in POINTS)
    words = "enhance", PHOTOGRAPH, "--eyes", left, right, "--mouth", mouth, "--overwrite"
    first, *later = (command(folder, "facesr", *words).seconds for _ in range(4))
    with install_recorder("numba:compile") as recorder:
        facesr.enhance(PHOTOGRAPH, POINTS)
    compiled = sum(event.is_start for _, event in recorder.buffer)
    yield target(
        "`facesr enhance` on one face, warm cache: 2 s, and nothing compiled again",
        f"{duration(median(later))}, and {compiled} functions compiled. With no cached faces, "
        f"{duration(first)}; a further call in Python, "
        f"{duration(timed(facesr.enhance, PHOTOGRAPH, POINTS)[1])}",
        median(later) <= 2 and not compiled,
    )


def idle_rerun(bench: Bench) -> Row:
    experiment = all_reports(bench, bench.size.usual_probes)
    jobs = count_jobs(experiment.ensure())
    yield _rerun_target(experiment.folder, experiment.words, jobs)


def largest_rerun(bench: Bench) -> Row:
    """Empty files stand for the results of `lmcss_open`, which a rerun never opens."""
    shutil.rmtree(folder := bench.folder / "largest_rerun", ignore_errors=True)
    name = "quickstart" if bench.size == QUICK else "lmcss_open"
    words = ["facesr", "run", f"experiment={name}", f"data={data_folder().resolve()}", "-c1"]
    planned = command(folder, *words, "--dry-run").output
    for outputs in re.findall(r"^    output: (.*)", planned, re.MULTILINE):
        for path in map(folder.joinpath, outputs.split(", ")):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
    # A folder without records is made again, and the hooks would take its files for the user's.
    ResultsFolder(folder / "results" / name).record("stand_ins", "", [])
    command(folder, *words, "--touch", "--forceall", "--no-hooks")
    yield _rerun_target(folder, words, count_jobs(planned))


def _rerun_target(folder: Path, words: list[str], jobs: int) -> Cells:
    ours, theirs = rerun(folder, words, jobs)
    return target(
        "A rerun with nothing to do: within 3x of Snakemake's time for as many trivial jobs",
        f"{ours / theirs:.2f}x: {duration(ours)} against {duration(theirs)}, for {jobs} jobs",
        ours <= 3 * theirs,
    )
