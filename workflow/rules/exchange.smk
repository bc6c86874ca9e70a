use rule step as export with:
    """Write the training pairs and the small probes as PNG files, for another program."""
    input:
        version("export"),
        files=parent("files", "export"),
    output:
        listing=f"{RESULTS}/export/inputs.csv",
    log:
        f"{RESULTS}/logs/export.log",
    params:
        task=task("export"),


use rule step as export_results with:
    """Write each method's upscaled faces as PNG files."""
    input:
        version("export_results"),
        files=parent("files", "export_results"),
    output:
        listing=f"{RESULTS}/export/results.csv",
    log:
        f"{RESULTS}/logs/export_results.log",
    params:
        task=task("export_results"),


use rule step as collect with:
    """Read another program's results, by file name."""
    input:
        low=parent("low"),
    output:
        faces=f"{CACHE}/outputs/{{job}}/faces.npz",
    log:
        f"{CACHE}/outputs/{{job}}/job.log",
