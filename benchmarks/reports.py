"""The job of each kind of table and figure, called in Python on the files of `all_reports`, by the
number of probes. Libraries are loaded beforehand. `frames` and `pyramid` have 30 pictures of their
own, and the sinusoids need none.
"""

import os
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.cases import Bench, Case, Row
from benchmarks.clock import duration, growth, timed
from benchmarks.experiments import all_reports
from facesr.pipeline.plan import CACHE, JobSpec, Plan
from facesr.reporting.items import KINDS

OUTPUTS = {
    "tabulate": ("markdown", "csv", "latex", "html"),
    "plot": ("figure",),
    "summarise": ("summary", "comparisons", "scores", "headline"),
}


def cases(bench: Bench) -> Iterator[Case]:
    for kind in KINDS:
        yield Case(kind, report, f"item_{kind}")
    yield Case("summary", report, "summarise")


def report(bench: Bench, name: str) -> Row:
    times: dict[int, float] = {}
    for probes in bench.size.probes[-2:]:
        experiment = all_reports(bench, probes)
        experiment.ensure()
        os.chdir(experiment.folder)
        plan = Plan.read()
        job = plan.jobs[plan.report(name)]
        if not times:
            _seconds(job)  # Loads libraries and fonts.
        times[probes] = _seconds(job)
        yield {f"{probes:,}": duration(times[probes])}
    yield {"Growth": growth(times)}


def _seconds(job: JobSpec) -> float:
    step, *_ = [import_module(module) for module in job.modules]
    files = [_result(name) for name in job.inputs.get("files", [])]
    with TemporaryDirectory() as scratch:
        outputs = {name: Path(scratch, f"{name}.png") for name in OUTPUTS[job.step]}
        return timed(step.run, files=files, **outputs, **job.settings)[1]


def _result(job: str) -> Path:
    return next(f for f in Path(CACHE).glob(f"*/{job}/*") if f.suffix in (".csv", ".npz"))
