# How rules look their jobs up in the plan.


def job_name(wildcards, rulename):
    """Return the job that the wildcards name, or else that of a rule which has none."""
    if "job" in wildcards.keys():
        return wildcards.job
    with exit_on_input_error():
        return PLAN.report(wildcards.get("item", rulename))


def order(wildcards, rulename):
    return PLAN.orders[job_name(wildcards, rulename)]


def task(rulename=None):
    """Return a params function. Snakemake does not tell those, or inputs, their rule's name.

    A job's files tell whether it is current. Asking for `input` keeps Snakemake from comparing the
    task with the last run's as well, for which it would import pandas.
    """
    return lambda wildcards, input: order(wildcards, rulename).task


def version(rulename=None):
    """Return an input function for the file that is named after a report's job."""
    return lambda wildcards: version_file(job_name(wildcards, rulename))


def parent(part, rulename=None):
    """Return an input function for the result of the job that plays this part, if any does."""
    return lambda wildcards: result(order(wildcards, rulename).inputs.get(part, []))


def doubling(resource):
    """Return a resources function: the plan's figure, and twice as much at each new attempt."""

    def amount(wildcards, rulename, attempt):
        return getattr(order(wildcards, rulename), resource) * 2 ** (attempt - 1)

    return amount


def result(jobs):
    """Return the file that the job of this name makes, or those of a list of jobs."""
    if isinstance(jobs, list):
        return [result(job) for job in jobs]
    return str(getattr(rules, PLAN.orders[jobs].step).output[0]).format(job=jobs)


def item_files(names, *suffixes):
    """Return the files of these tables and figures: all, or those with these suffixes."""
    return [
        str(file).format(item=name)
        for name in names
        for file in getattr(rules, PLAN.items[name]).output
        if str(file).endswith(suffixes or "")
    ]
