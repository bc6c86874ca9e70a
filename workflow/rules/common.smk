# The plan, and how rules look their jobs up in it. No rule reads `config`.

import json
import os
import sys
from pathlib import Path

from filelock import FileLock, Timeout

from facesr.errors import exit_on_input_error
from facesr.methods.plugins import INCLUDED
from facesr.pipeline.plan import Plan
from facesr.pipeline.runner import DATA_VARIABLE, METHODS_VARIABLE

with exit_on_input_error():
    PLAN = Plan(Path(workflow.basedir), config)

os.environ[DATA_VARIABLE] = str(PLAN.data)
os.environ[METHODS_VARIABLE] = json.dumps(list(INCLUDED))
CACHE = "results/cache"
RESULTS = PLAN.results
LOCK = FileLock(".snakemake/facesr.lock")

# Reports have fixed names, so only Snakemake's records tell whether they are current. This file is
# lost with those records, and as a newer input it then makes every report run again.
RECORDS_BEGAN = Path(".snakemake/facesr.began")
if not RECORDS_BEGAN.exists():
    RECORDS_BEGAN.parent.mkdir(exist_ok=True)
    RECORDS_BEGAN.touch()


wildcard_constraints:
    job=r"[^/]+/[0-9a-f]+",
    item=r"\w+",


onstart:
    try:
        LOCK.acquire(blocking=False)
    except Timeout:
        sys.exit("error: another run is working in this folder; wait for it to end")
    for notice in PLAN.notices:
        print(notice, file=sys.stderr)


def job_of(wildcards, report):
    """Return the job that the wildcards name, or else that of a rule which has none."""
    if "job" in wildcards.keys():
        return PLAN.jobs[wildcards.job]
    with exit_on_input_error():
        return PLAN.report(report or wildcards.item)


def settings(report=None):
    """Return a params function. It gives plain data, since Snakemake notices no other changes."""

    def of(wildcards):
        job = job_of(wildcards, report)
        return {"step": job.step, "version": job.version, "settings": job.settings}

    return of


def parent(name, report=None):
    """Return an input function for the result of the job that plays this part, if any does."""
    return lambda wildcards: result(job_of(wildcards, report).parents.get(name, []))


def result(jobs):
    """Return the file that a job makes, or those of a list of jobs."""
    if isinstance(jobs, list):
        return [result(job) for job in jobs]
    return str(getattr(rules, jobs.step).output[0]).format(job=jobs.name)


def item_files(names, *suffixes):
    """Return the files of these tables and figures: all, or those with these suffixes."""
    steps = {name: PLAN.items[name].maker.step for name in names}
    return [
        str(file).format(item=name)
        for name, step in steps.items()
        for file in getattr(rules, step).output
        if str(file).endswith(suffixes or "")
    ]
