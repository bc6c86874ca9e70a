# Faces for other programs, and those programs' results.


use rule report_step as export with:
    """Write the training pairs and the small probes as PNG files, for another program."""
    input:
        LAST_RESET,
        unpack(read_by("export")),
    output:
        listing=f"{FACESR_RESULTS}/export/inputs.csv",
    log:
        f"{FACESR_LOGS}/export.log",
    params:
        job=report_job("export"),


use rule report_step as export_results with:
    """Write each method's upscaled faces as PNG files."""
    input:
        LAST_RESET,
        unpack(read_by("export_results")),
    output:
        listing=f"{FACESR_RESULTS}/export/results.csv",
    log:
        f"{FACESR_LOGS}/export_results.log",
    params:
        job=report_job("export_results"),


use rule cached_step as collect with:
    """Read another program's results, by file name."""
    input:
        unpack(made_by(low="degrade")),
    output:
        faces=cached("collect", "faces.npz"),
    priority: 3  # A mistake in them should show at once.
