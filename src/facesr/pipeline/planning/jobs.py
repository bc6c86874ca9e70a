"""A job, and how it is named after all that its result depends on."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from facesr.pipeline.code import Roots, code_digest
from facesr.pipeline.fingerprint import digest

Parents = Mapping[str, "Job | list[Job] | None"]


class Size(NamedTuple):
    """Of a set of large faces."""

    faces: int = 0  # In all folds together.
    pixels: int = 0  # Of each.
    planes: int = 1  # 3 if they may be in colour.
    folds: int = 1

    @property
    def total(self) -> int:
        """The pixels of all the faces."""
        return self.faces * self.pixels

    @property
    def bytes(self) -> int:
        return self.total * self.planes


@dataclass(frozen=True, eq=False)
class Job:
    """One run of a step. Its result lies in the folder `slot/version`.

    The slot digests the settings, so a new setting adds a result. The version digests the code
    and the input files, so an edit replaces one. Both cover the jobs that this one builds on.
    So the path alone tells whether a result in the cache is current.
    """

    step: str
    slot: str
    version: str
    settings: dict[str, Any] = field(repr=False)
    parents: dict[str, "Job | list[Job]"] = field(repr=False)
    modules: tuple[str, ...] = field(repr=False)  # Where its code starts.
    code: str = field(repr=False)  # The digest of those, and of all that they import.
    size: Size | None = field(repr=False)  # Of the faces that it brings in, if it does.

    @property
    def name(self) -> str:
        return f"{self.slot}/{self.version}"

    def builds_on(self) -> Iterator["Job"]:
        for parent in self.parents.values():
            yield from _listed(parent)


class Jobs(dict[str, Job]):
    """Jobs by name, each after its parents. Asking twice for the same work gives the same job."""

    def __init__(self, roots: Roots = ()) -> None:
        self.roots = roots

    def add(
        self,
        step: str,
        label: str,
        settings: dict[str, Any],
        parents: Parents | None = None,
        uses: Iterable[str] = (),
        stamp: Any = None,
        size: Size | None = None,
    ) -> Job:
        """`uses` names modules that the step loads by name; `stamp` stands for outside files."""
        given = {key: parent for key, parent in (parents or {}).items() if parent}
        slots = {key: [job.slot for job in _listed(jobs)] for key, jobs in given.items()}
        versions = {key: [job.version for job in _listed(jobs)] for key, jobs in given.items()}
        modules = (f"facesr.pipeline.steps.{step}", *uses)
        code = code_digest(modules, self.roots)
        slot, version = f"{label}-{digest(step, settings, slots)}", digest(code, stamp, versions)
        job = Job(step, slot, version, settings, given, modules, code, size)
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


def _listed(parent: Job | list[Job]) -> list[Job]:
    return parent if isinstance(parent, list) else [parent]
