rule get_dataset:
    """Download a dataset, unless it is there already."""
    output:
        ready=f"{CACHE}/datasets/{{job}}/ready",
    log:
        f"{CACHE}/datasets/{{job}}/job.log",
    conda:
        "../../environment.yml"
    params:
        job=settings(),
    script:
        "../scripts/run_job.py"


rule register:
    """Bring the pictures of one role to the common frame."""
    input:
        ready=parent("ready"),
    output:
        faces=f"{CACHE}/faces/{{job}}/faces.npz",
    log:
        f"{CACHE}/faces/{{job}}/job.log",
    conda:
        "../../environment.yml"
    params:
        job=settings(),
    script:
        "../scripts/run_job.py"


rule degrade:
    """Shrink the probes, once for all methods."""
    input:
        faces=parent("faces"),
    output:
        low=f"{CACHE}/probes/{{job}}/faces.npz",
    log:
        f"{CACHE}/probes/{{job}}/job.log",
    conda:
        "../../environment.yml"
    params:
        job=settings(),
    script:
        "../scripts/run_job.py"


rule locate:
    """Shrink whole photographs, and register them by landmarks found in the small pictures."""
    input:
        photographs=parent("photographs"),
        train=parent("train"),
    output:
        faces=f"{CACHE}/located/{{job}}/faces.npz",
    log:
        f"{CACHE}/located/{{job}}/job.log",
    conda:
        "../../environment.yml"
    params:
        job=settings(),
    script:
        "../scripts/run_job.py"


rule list_pictures:
    """Save the split of the user's own pictures, or the list of those that were rejected."""
    input:
        RECORDS_BEGAN,
    output:
        listing=f"{RESULTS}/dataset/{{item}}.csv",
    log:
        f"{RESULTS}/logs/dataset/{{item}}.log",
    conda:
        "../../environment.yml"
    params:
        job=lambda wildcards: settings(f"{wildcards.item}.csv")(wildcards),
    script:
        "../scripts/run_job.py"
