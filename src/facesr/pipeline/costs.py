from typing import NamedTuple

from facesr.pipeline.jobs import Job


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def estimate(job: Job) -> Cost:
    return Cost(1, 1000)
