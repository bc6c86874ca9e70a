"""What each job asks of the scheduler: time and memory, with margins, and a priority."""

import math

from facesr.pipeline.plan import Order
from facesr.pipeline.planning.costs import estimate
from facesr.pipeline.planning.jobs import Job, Jobs

# For slower processors and busy disks, for compiling the solvers, and for Snakemake on the node.
TIME_MARGIN, SPARE_MINUTES = 3, 5
MEMORY_MARGIN, SPARE_MEGABYTES = 1.5, 500


def orders(jobs: Jobs) -> dict[str, Order]:
    """A job's priority is the time of the longest chain that it starts, so none is left to last."""
    after = dict.fromkeys(jobs.values(), 0.0)
    found = {}
    for job in reversed(jobs.values()):
        seconds, memory = estimate(job)
        chain = seconds + after[job]
        for parent in job.builds_on():
            after[parent] = max(after[parent], chain)
        found[job.name] = Order(
            job.step,
            inputs={part: _names(parent) for part, parent in job.parents.items()},
            task={key: getattr(job, key) for key in ("modules", "code", "settings")},
            minutes=math.ceil(TIME_MARGIN * seconds / 60) + SPARE_MINUTES,
            megabytes=100 * math.ceil((MEMORY_MARGIN * memory / 1e6 + SPARE_MEGABYTES) / 100),
            priority=math.ceil(chain),
        )
    return dict(reversed(found.items()))


def _names(parent: Job | list[Job]) -> str | list[str]:
    return [job.name for job in parent] if isinstance(parent, list) else parent.name
