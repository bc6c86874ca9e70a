rule score:
    """Compare each upscaled face with its original."""
    input:
        faces=parent("faces"),
        truth=parent("truth"),
    output:
        scores=f"{CACHE}/scores/{{job}}/scores.csv",
    log:
        f"{CACHE}/scores/{{job}}/job.log",
    conda:
        "../../environment.yml"
    params:
        job=settings(),
    script:
        "../scripts/run_job.py"


rule enrol:
    """Fit a recogniser and describe the gallery."""
    input:
        gallery=parent("gallery"),
        examples=parent("examples"),
    output:
        enrolled=f"{CACHE}/galleries/{{job}}/gallery.npz",
    log:
        f"{CACHE}/galleries/{{job}}/job.log",
    conda:
        "../../environment.yml"
    params:
        job=settings(),
    script:
        "../scripts/run_job.py"


rule recognise:
    """Look each face up in the gallery."""
    input:
        enrolled=parent("enrolled"),
        faces=parent("faces"),
    output:
        scores=f"{CACHE}/matches/{{job}}/scores.csv",
    log:
        f"{CACHE}/matches/{{job}}/job.log",
    conda:
        "../../environment.yml"
    params:
        job=settings(),
    script:
        "../scripts/run_job.py"


rule analyse:
    """Measure how well each manifold keeps the true patches' neighbours."""
    input:
        models=parent("models"),
        low=parent("low"),
        truth=parent("truth"),
    output:
        scores=f"{CACHE}/neighbourhoods/{{job}}/scores.csv",
    log:
        f"{CACHE}/neighbourhoods/{{job}}/job.log",
    conda:
        "../../environment.yml"
    params:
        job=settings(),
    script:
        "../scripts/run_job.py"


rule trace_roc:
    """Compare every face with every face of the gallery."""
    input:
        enrolled=parent("enrolled"),
        faces=parent("faces"),
    output:
        curve=f"{CACHE}/verifications/{{job}}/curve.npz",
    log:
        f"{CACHE}/verifications/{{job}}/job.log",
    conda:
        "../../environment.yml"
    params:
        job=settings(),
    script:
        "../scripts/run_job.py"


rule encode:
    """Keep SSR2's codes of the probes."""
    input:
        models=parent("models"),
        low=parent("low"),
    output:
        codes=f"{CACHE}/codes/{{job}}/codes.npz",
    log:
        f"{CACHE}/codes/{{job}}/job.log",
    conda:
        "../../environment.yml"
    params:
        job=settings(),
    script:
        "../scripts/run_job.py"


rule calibrate:
    """Learn a method's uncertainty on the validation faces, and test it on the probes."""
    input:
        models=parent("models"),
        low=parent("low"),
        truth=parent("truth"),
        validation=parent("validation"),
        validation_low=parent("validation_low"),
    output:
        scores=f"{CACHE}/intervals/{{job}}/scores.csv",
    log:
        f"{CACHE}/intervals/{{job}}/job.log",
    conda:
        "../../environment.yml"
    params:
        job=settings(),
    script:
        "../scripts/run_job.py"
