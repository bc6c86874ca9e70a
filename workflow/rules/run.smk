# The plan, and what happens before and after a run. No rule reads `config`.

from pathlib import Path
from uuid import uuid4

from facesr.cli.run import workflow_folder
from facesr.errors import exit_on_input_error
from facesr.pipeline.plan import CACHE, Plan
from facesr.storage import write_text

if workflow.is_main_process:
    from facesr.pipeline.lifecycle import Lifecycle

    with exit_on_input_error():
        LIFECYCLE = Lifecycle(workflow_folder(), config, workflow.config_settings.config_args or [])
    PLAN = LIFECYCLE.plan
    # `onsuccess` is skipped when there is nothing to be done. So this message hands facesr's logger
    # a function, which it calls for the headline table after any successful run.
    logger.info(
        f"Experiment {PLAN.name}",
        extra={"ending": lambda: LIFECYCLE.ending(outputs_by_job(workflow.dag.jobs))},
    )
else:  # A cluster's node.
    PLAN = Plan.read()


# Snakemake tells an outdated report by its records of `params`. Where those cannot be trusted, this
# input of every report is renewed: all of them are then older than it, and are made again.
LAST_RESET = Path(".snakemake/facesr.reset", PLAN.name)
if workflow.is_main_process and (LIFECYCLE.distrusts_records() or not LAST_RESET.exists()):
    write_text(LAST_RESET, uuid4().hex)  # Snakemake overlooks a touch that changes no content.


def outputs_by_job(snakemake_jobs):
    """Return the output files of those among Snakemake's jobs that are facesr's, by name."""
    ours = (job for job in snakemake_jobs if job.params.get("job") in PLAN.jobs)
    return {job.params.job: list(map(Path, job.output)) for job in ours}


def start_facesr():
    # Snakemake's limit on the rate of jobs adds a timer for each that has ended, which wakes the
    # scheduler every second from then on. In a long run that takes a whole core, and no option
    # turns the limit off.
    if workflow.local_exec:
        workflow.scheduler.job_rate_limiter = None
    with exit_on_input_error():
        LIFECYCLE.start(outputs_by_job(workflow.dag.needrun_jobs()))
    for notice in PLAN.notices:
        logger.warning(notice)


onstart:
    start_facesr()


onsuccess:
    LIFECYCLE.finish(outputs_by_job(workflow.dag.jobs))
