# What every rule shares.


wildcard_constraints:
    job=r"[^/]+/[0-9a-f]+",
    item=r"\w+(\.csv)?",


# These take a moment, or need the network, which a cluster's nodes often lack.
localrules:
    get_dataset,
    list_pictures,
    record,
    publish,
    verify,
    keep_reference,


rule step:
    """Not a target: the other rules add their files to this."""
    log:
        f"{RESULTS}/logs/step.log",
    priority: lambda wildcards, rulename: order(wildcards, rulename).priority
    conda:
        "../../environment.yml"
    threads: 1  # More would change the order of sums, so that results would depend on --cores.
    resources:
        mem_mb=doubling("megabytes"),
        runtime=doubling("minutes"),
    params:
        task=task(),
    script:
        "../scripts/run_job.py"
