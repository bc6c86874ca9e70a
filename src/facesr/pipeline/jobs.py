"""A job, and how it is named after all that its result depends on."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from facesr.pipeline.fingerprint import code_digest, digest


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

    @property
    def name(self) -> str:
        return f"{self.slot}/{self.version}"


class Jobs(dict[str, Job]):
    """Jobs by name. Asking twice for the same work gives the same job."""

    def add(
        self,
        step: str,
        label: str,
        settings: dict[str, Any],
        uses: Iterable[str] = (),
        stamp: Any = None,
        **parents: Job | list[Job] | None,
    ) -> Job:
        """`uses` names modules that the step loads by name; `stamp` stands for outside files."""
        given = {key: parent for key, parent in parents.items() if parent}
        listed = {key: p if isinstance(p, list) else [p] for key, p in given.items()}
        slots = {key: [job.slot for job in jobs] for key, jobs in listed.items()}
        versions = {key: [job.version for job in jobs] for key, jobs in listed.items()}
        code = code_digest(f"facesr.pipeline.steps.{step}", *uses)
        slot = f"{label}-{digest(step, settings, slots)}"
        job = Job(step, slot, digest(code, stamp, versions), settings, given)
        return self.setdefault(job.name, job)


def ancestors(jobs: Iterable[Job]) -> list[Job]:
    """Return these jobs and all that they build on, each after its parents."""
    found: dict[Job, None] = {}

    def visit(job: Job) -> None:
        if job not in found:
            for parents in job.parents.values():
                for parent in parents if isinstance(parents, list) else [parents]:
                    visit(parent)
            found[job] = None

    for job in jobs:
        visit(job)
    return list(found)
