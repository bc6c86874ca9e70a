# The two rules that all others build on. Their script calls the function `run` of the module in
# src/facesr/pipeline/steps that has the rule's name, with the rule's named inputs and outputs.


# These take a moment, or need the network, which a cluster's nodes often lack.
localrules:
    get_dataset,
    get_weights,
    list_pictures,
    record,
    publish,
    verify,
    keep_reference,
    clean,


rule cached_step:
    """Not a target: a step whose result is kept in the cache adds its files to this."""
    log:
        f"{CACHE}/{{step}}/{{job}}/job.log",
    benchmark:
        f"{CACHE}/{{step}}/{{job}}/benchmark.tsv"
    wildcard_constraints:
        job=r"[^/]+/[0-9a-f]+",
    threads: 1  # More would change the order of sums, so that results would depend on --cores.
    resources:
        mem_mb=megabytes(1000, times_input=6),
        runtime=minutes(10),
    params:
        job=lambda wildcards: wildcards.job,
    script:
        "../scripts/run_job.py"


rule report_step:
    """Not a target: a step that writes to the experiment's folder adds its files to this.

    Their names are fixed, so it is the change of `params.job` that has them made again.
    """
    log:
        f"{FACESR_LOGS}/{{item}}.log",
    wildcard_constraints:
        item=r"\w+(\.csv)?",  # A table or figure, or a listing such as split.csv.
    threads: 1
    resources:
        mem_mb=megabytes(1500, times_input=4),
        runtime=minutes(10),
    params:
        job=report_job("{item}"),
    script:
        "../scripts/run_job.py"
