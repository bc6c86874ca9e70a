"""A job, and how it is named after all that its result depends on."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from facesr.pipeline.imports import imports_stamp
from facesr.pipeline.plan import CACHE, JobSpec
from facesr.pipeline.steps import module_of
from facesr.plugins import SOURCES
from facesr.provenance.code import code_digest, source_digest
from facesr.provenance.digests import digest

Parents = Mapping[str, "Job | list[Job] | None"]


@dataclass(frozen=True, eq=False)
class Job:
    """One run of a step. Its result lies in the folder `step/slot/version`.

    The slot digests the settings, so a new setting adds a result. The version digests the code,
    the libraries and the input files, so an edit replaces one. Both cover the jobs that this one
    builds on. So the path alone tells whether a result in the cache is current.
    """

    slot: str
    version: str
    parents: dict[str, "Job | list[Job]"] = field(repr=False)
    spec: JobSpec = field(repr=False)

    @property
    def name(self) -> str:
        return f"{self.slot}/{self.version}"

    @property
    def step(self) -> str:
        return self.spec.step

    @property
    def settings(self) -> dict[str, Any]:
        return self.spec.settings

    def builds_on(self) -> Iterator["Job"]:
        for parent in self.parents.values():
            yield from _listed(parent)


class Jobs(dict[str, Job]):
    """Jobs by name, each after its parents. Asking twice for the same work gives the same job."""

    def add(
        self,
        step: str,
        label: str,
        settings: dict[str, Any],
        parents: Parents | None = None,
        uses: Iterable[type | str] = (),
        stamp: Any = None,
    ) -> Job:
        """Return the job that runs `step` with these settings, on the results of `parents`.

        `label` starts its folder's name. `uses` are the classes and modules that the step loads by
        name, and `stamp` stands for the content of any files that it reads from outside.
        """
        given = {part: parent for part, parent in (parents or {}).items() if parent}
        slots = {part: [job.slot for job in _listed(jobs)] for part, jobs in given.items()}
        versions = {part: [job.version for job in _listed(jobs)] for part, jobs in given.items()}
        slot = f"{label}-{digest(step, settings, slots)}"
        modules = (module_of(step), *(module for used in uses for module in _modules(used)))
        ours = tuple(module for module in modules if module.startswith("facesr."))
        plugins = [SOURCES[used] for used in uses if isinstance(used, type) and used in SOURCES]
        imports = imports_stamp(Path(CACHE, step, slot)) if plugins else ""
        names = {part: _names(parent) for part, parent in given.items()}
        spec = JobSpec(step, names, settings, [*ours], source_digest(ours), plugins, imports)
        job = Job(slot, digest(code_digest(modules), imports, stamp, versions), given, spec)
        return self.setdefault(job.name, job)


def ancestors(jobs: Iterable[Job]) -> list[Job]:
    """Return these jobs and all that they build on, each after its parents."""
    found: dict[Job, None] = {}

    def visit(job: Job) -> None:
        if job not in found:
            for parent in job.builds_on():
                visit(parent)
            found[job] = None

    for job in jobs:
        visit(job)
    return list(found)


def _modules(used: type | str) -> list[str]:
    if isinstance(used, str):
        return [used]
    # A user's class may reach its base through `facesr.METHODS`, which no import shows.
    bases = [base.__module__ for base in used.__mro__ if base.__module__.startswith("facesr.")]
    return [used.__module__, *bases[:1]]


def _listed(parent: Job | list[Job]) -> list[Job]:
    return parent if isinstance(parent, list) else [parent]


def _names(parent: Job | list[Job]) -> str | list[str]:
    return [job.name for job in parent] if isinstance(parent, list) else parent.name
