# How rules look their jobs up in the plan.
#
# The plan names each job `slot/version`, after all that its result depends on. That name is the
# wildcard {job}, and the plan says which other jobs' results are its inputs.

import sys
from functools import cache

FACESR_RESULTS = PLAN.results
FACESR_LOGS = f"{CACHE}/logs/{PLAN.name}"
UPSCALERS = "upscale or upscale_aligned or collect"


def result_of(result, item="", **settings):
    """Return the path of one result of one run: the lookup for rules of your own.

    For example, result_of("scores", method="lmcss", k=150, scale=4). docs/extending.md has more.
    """
    with exit_on_input_error():
        return output_of(PLAN.find(result, item, **settings))


def cached(step, file):
    """Return the pattern of a step's result: results/cache/<step>/{job}/<file>.

    The step is a wildcard that only its name fits, so that all rules can share one log's pattern.
    """
    return f"{CACHE}/{{step,{step}}}/{{job}}/{file}"


def output_of(job):
    """Return the file that the job of this name makes, or those of a list of jobs."""
    if isinstance(job, list):
        return [output_of(each) for each in job]
    step = PLAN.jobs[job].step
    return cached_output(step).format(step=step, job=job)


@cache
def cached_output(step):
    declared = {each.name: each.output for each in workflow.rules}
    if not any(f"{{step,{step}}}" in str(file) for file in declared.get(step, [])):
        refuse(f"the step {step} needs a Snakemake rule, with the output cached('{step}', ...)")
    return str(getattr(rules, step).output[0])


def made_by(**makers):
    """Return an input function for a rule's named inputs, given the rules that may make each.

    The plan says which job is meant, and this checks that it is of one of those rules. An input
    that the plan does not give a job is left out, as `validation` is for most fits.
    """

    def inputs(wildcards):
        planned = PLAN.jobs[wildcards.job].inputs
        for name, job in planned.items():
            if (maker := PLAN.jobs[job].step) not in makers.get(name, "").split(" or "):
                refuse(f"{wildcards.step} lacks the input made_by({name}='{maker}')")
        return {name: output_of(job) for name, job in planned.items()}

    return inputs


def refuse(message):
    """Stop at once. After a mere exception, Snakemake would make do with any old table."""
    sys.exit(f"error: {message}")


def report_job(report):
    """Return a function for the name of a report's job. The report may be a wildcard."""

    def name(wildcards):
        with exit_on_input_error():
            return PLAN.report(report.format(**wildcards))

    return name


def read_by(report):
    """Return an input function for the results of all the runs that a report shows."""

    def inputs(wildcards):
        planned = PLAN.jobs[report_job(report)(wildcards)].inputs
        return {name: output_of(jobs) for name, jobs in planned.items()}

    return inputs


def item_files(names, *suffixes):
    """Return the files of these tables and figures: all, or those with these suffixes."""
    return [
        str(file).format(item=name)
        for name in names
        for file in getattr(rules, PLAN.items[name]).output  # Of `tabulate` or `plot`.
        if str(file).endswith(suffixes or "")
    ]


def megabytes(least, times_input=0):
    """Return a function for `mem_mb`: in proportion to the input, and doubled at each retry."""
    return lambda wildcards, input, attempt: int(least + times_input * input.size_mb) * 2 ** (
        attempt - 1
    )


def minutes(limit):
    """Return a function for `runtime`, which is doubled at each retry."""
    return lambda wildcards, attempt: limit * 2 ** (attempt - 1)
