# The plan, and what happens before and after a run. No rule reads `config`.

import atexit
import gc
import os
import sys
from pathlib import Path

from facesr.errors import exit_on_input_error
from facesr.pipeline.plan import Plan

CACHE = "results/cache"
SAVED_PLAN = Path(".snakemake/facesr.plan.json")

if workflow.is_main_process:
    # Planning, ours and Snakemake's, makes many objects and frees few. Collecting only slows it.
    gc.disable()
    atexit.register(gc.freeze)
    from facesr.pipeline.cache import Cache
    from facesr.pipeline.planning.planner import Planner
    from facesr.storage import write_text

    with exit_on_input_error():
        PLAN = Planner(Path(workflow.basedir), config).plan()
    STORE = Cache(Path(CACHE))
else:
    PLAN = Plan.read(SAVED_PLAN)

os.environ.update(PLAN.environment)
RESULTS = PLAN.results
VERSIONS = Path(".snakemake/facesr", RESULTS)


def version_file(job):
    return VERSIONS / "-".join(Path(job).parts)


# Reports have fixed names, so each has an empty input that is named after its job. A run deletes
# those of other jobs, so that a report which another job made is older than its input. All are made
# here, since Snakemake lists a folder once and would miss one that came later.
CURRENT = set(map(version_file, PLAN.reports.values()))
VERSIONS.mkdir(parents=True, exist_ok=True)
for file in CURRENT - set(VERSIONS.iterdir()):
    file.touch()


def cached_jobs():
    return list(PLAN.orders.keys() - PLAN.reports.values())


onstart:
    gc.freeze()
    gc.enable()
    # Snakemake's limit on the rate of jobs adds a timer for each that has ended, which wakes the
    # scheduler every second from then on. In a long run that takes a whole core.
    if workflow.local_exec:
        workflow.scheduler.job_rate_limiter = None
    with exit_on_input_error():
        STORE.enter(cached_jobs())
        write_text(SAVED_PLAN, PLAN.as_json())
    for file in set(VERSIONS.iterdir()) - CURRENT:
        file.unlink()
    for notice in PLAN.notices:
        print(notice, file=sys.stderr)


onsuccess:
    STORE.tidy(map(Path, result(cached_jobs())))
