rule fit:
    """Build a method's dictionary for each fold."""
    input:
        train=parent("train"),
        more=parent("more"),
        validation=parent("validation"),
    output:
        models=directory(f"{CACHE}/models/{{job}}/folds"),
    log:
        f"{CACHE}/models/{{job}}/job.log",
    conda:
        "../../environment.yml"
    params:
        job=settings(),
    script:
        "../scripts/run_job.py"


rule upscale:
    """Run one variant of a method on all probes."""
    input:
        models=parent("models"),
        low=parent("low"),
    output:
        faces=f"{CACHE}/runs/{{job}}/faces.npz",
    log:
        f"{CACHE}/runs/{{job}}/job.log",
    conda:
        "../../environment.yml"
    params:
        job=settings(),
    script:
        "../scripts/run_job.py"


rule upscale_aligned:
    """Run one variant on faces in their own pose, warping the dictionary to each."""
    input:
        train=parent("train"),
        low=parent("low"),
    output:
        faces=f"{CACHE}/aligned_runs/{{job}}/faces.npz",
    log:
        f"{CACHE}/aligned_runs/{{job}}/job.log",
    conda:
        "../../environment.yml"
    params:
        job=settings(),
    script:
        "../scripts/run_job.py"
