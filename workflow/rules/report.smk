rule summarise:
    """Gather every score: per image, as means, and as paired differences."""
    input:
        RECORDS_BEGAN,
        files=parent("files", "summarise"),
    output:
        summary=f"{RESULTS}/summary.csv",
        comparisons=f"{RESULTS}/comparisons.csv",
        scores=f"{RESULTS}/scores.csv",
    log:
        f"{RESULTS}/logs/summary.log",
    conda:
        "../../environment.yml"
    params:
        job=settings("summarise"),
    script:
        "../scripts/run_job.py"


rule tabulate:
    """Write one table in four formats."""
    input:
        RECORDS_BEGAN,
        files=parent("files"),
    output:
        markdown=f"{RESULTS}/tables/{{item}}.md",
        csv=f"{RESULTS}/tables/{{item}}.csv",
        latex=f"{RESULTS}/tables/{{item}}.tex",
        html=f"{RESULTS}/tables/{{item}}.html",
    log:
        f"{RESULTS}/logs/tables/{{item}}.log",
    conda:
        "../../environment.yml"
    params:
        job=settings(),
    script:
        "../scripts/run_job.py"


rule plot:
    """Draw one figure."""
    input:
        RECORDS_BEGAN,
        files=parent("files"),
    output:
        figure=f"{RESULTS}/figures/{{item}}.png",
    log:
        f"{RESULTS}/logs/figures/{{item}}.log",
    conda:
        "../../environment.yml"
    params:
        job=settings(),
    script:
        "../scripts/run_job.py"


rule plot_sweeps:
    """Draw a curve for each setting that has several values."""
    input:
        RECORDS_BEGAN,
        files=parent("files", "plot_sweeps"),
    output:
        curves=directory(f"{RESULTS}/figures/sweeps"),
    log:
        f"{RESULTS}/logs/sweeps.log",
    conda:
        "../../environment.yml"
    params:
        job=settings("plot_sweeps"),
    script:
        "../scripts/run_job.py"


rule record:
    """Write the resolved configuration, with versions and data checksums."""
    input:
        RECORDS_BEGAN,
        faces=parent("faces", "record"),
        outputs=parent("outputs", "record"),
    output:
        record=f"{RESULTS}/config.yaml",
    log:
        f"{RESULTS}/logs/config.log",
    conda:
        "../../environment.yml"
    params:
        job=settings("record"),
    script:
        "../scripts/run_job.py"


rule publish:
    """Put the tables, the figures and their provenance on one page."""
    input:
        RECORDS_BEGAN,
        files=[*item_files(PLAN.items, ".html", ".png"), *rules.plot_sweeps.output],
        record=rules.record.output.record,
    output:
        page=f"{RESULTS}/report.html",
    log:
        f"{RESULTS}/logs/report.log",
    conda:
        "../../environment.yml"
    params:
        job=settings("publish"),
    script:
        "../scripts/run_job.py"


rule verify:
    """Compare the summary with the committed one."""
    input:
        summary=rules.summarise.output.summary,
    log:
        f"{RESULTS}/logs/verify.log",
    conda:
        "../../environment.yml"
    params:
        job=settings("verify"),
    script:
        "../scripts/run_job.py"


rule keep_reference:
    """Replace the committed copy of the results, leaving out faces that may not be passed on."""
    input:
        files=[
            rules.summarise.output.summary,
            *rules.record.output,
            *rules.plot_sweeps.output,
            *item_files(PLAN.shareable_items),
        ],
    log:
        f"{RESULTS}/logs/reference.log",
    conda:
        "../../environment.yml"
    params:
        job=settings("keep_reference"),
    script:
        "../scripts/run_job.py"


for name in PLAN.items:

    rule:
        name:
            name
        input:
            item_files([name]),
