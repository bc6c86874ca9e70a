rule export:
    """Write the training pairs and the small probes as PNG files, for another program."""
    input:
        RECORDS_BEGAN,
        files=parent("files", "export"),
    output:
        listing=f"{RESULTS}/export/inputs.csv",
    log:
        f"{RESULTS}/logs/export.log",
    conda:
        "../../environment.yml"
    params:
        job=settings("export"),
    script:
        "../scripts/run_job.py"


rule export_results:
    """Write each method's upscaled faces as PNG files."""
    input:
        RECORDS_BEGAN,
        files=parent("files", "export_results"),
    output:
        listing=f"{RESULTS}/export/results.csv",
    log:
        f"{RESULTS}/logs/export_results.log",
    conda:
        "../../environment.yml"
    params:
        job=settings("export_results"),
    script:
        "../scripts/run_job.py"


rule collect:
    """Read another program's results, by file name."""
    input:
        low=parent("low"),
    output:
        faces=f"{CACHE}/outputs/{{job}}/faces.npz",
    log:
        f"{CACHE}/outputs/{{job}}/job.log",
    conda:
        "../../environment.yml"
    params:
        job=settings(),
    script:
        "../scripts/run_job.py"
