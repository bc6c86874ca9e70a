"""Whole runs from an empty cache on one core, on a manifest of 20x20 faces. `all_methods` fits and
runs every method, with 100 training faces and 9 probes, and the cut settings of the part `scaling`.
`all_reports` makes every kind of table and figure, with 1,203 training faces.
"""

from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.cases import Bench, Case, Row
from benchmarks.clock import command, duration
from benchmarks.experiments import Experiment, all_methods, all_reports, count_jobs


def cases(bench: Bench) -> Iterator[Case]:
    yield Case("all_methods", whole_run, all_methods)
    for probes in bench.size.probes[-2:]:
        design = partial(all_reports, probes=probes)
        yield Case("all_reports", whole_run, design, With=f"{probes:,} probes")


def whole_run(bench: Bench, design: Callable[[Bench], Experiment]) -> Row:
    experiment = design(bench)
    done = experiment.run()
    jobs, again = count_jobs(done.output), command(experiment.folder, *experiment.words)
    yield {
        "Through": f"`{experiment.program}`",
        "Jobs": str(jobs),
        "CPU": duration(done.seconds),
        "Each job": duration(done.seconds / jobs),
        "A rerun": duration(again.seconds),
    }
