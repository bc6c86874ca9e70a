# From the runs' scores and faces to the files in results/<name>/.


use rule report_step as tabulate with:
    """Write one table in four formats."""
    input:
        LAST_RESET,
        unpack(read_by("{item}")),
    output:
        markdown=f"{FACESR_RESULTS}/tables/{{item}}.md",
        csv=f"{FACESR_RESULTS}/tables/{{item}}.csv",
        latex=f"{FACESR_RESULTS}/tables/{{item}}.tex",
        html=f"{FACESR_RESULTS}/tables/{{item}}.html",


use rule report_step as plot with:
    """Draw one figure."""
    input:
        LAST_RESET,
        unpack(read_by("{item}")),
    output:
        figure=f"{FACESR_RESULTS}/figures/{{item}}.png",


# Each table and figure is a target, under its own name.
for item_name in PLAN.items:

    rule:
        name:
            item_name
        input:
            item_files([item_name]),


use rule report_step as summarise with:
    """Gather every score: for each probe, as means, and as paired differences."""
    input:
        LAST_RESET,
        unpack(read_by("summarise")),
    output:
        summary=f"{FACESR_RESULTS}/summary.csv",
        comparisons=f"{FACESR_RESULTS}/comparisons.csv",
        scores=f"{FACESR_RESULTS}/scores.csv",
        headline=f"{FACESR_RESULTS}/headline.txt",
    log:
        f"{FACESR_LOGS}/summarise.log",
    params:
        job=report_job("summarise"),


use rule report_step as plot_sweeps with:
    """Draw a curve for each setting that has several values."""
    input:
        LAST_RESET,
        unpack(read_by("plot_sweeps")),
    output:
        listing=f"{FACESR_RESULTS}/figures/sweeps/curves.txt",
    log:
        f"{FACESR_LOGS}/plot_sweeps.log",
    params:
        job=report_job("plot_sweeps"),


use rule report_step as record with:
    """Write the resolved configuration, with versions and data checksums."""
    input:
        LAST_RESET,
        unpack(read_by("record")),
    output:
        record=f"{FACESR_RESULTS}/config.yaml",
    log:
        f"{FACESR_LOGS}/record.log",
    params:
        job=report_job("record"),


use rule report_step as publish with:
    """Put the tables, the figures and their provenance on one page."""
    input:
        files=item_files(PLAN.items, ".html", ".png"),
        sweeps=rules.plot_sweeps.output.listing,
        record=rules.record.output.record,
        headline=rules.summarise.output.headline,
    output:
        page=f"{FACESR_RESULTS}/report.html",
    log:
        f"{FACESR_LOGS}/publish.log",
    params:
        job=report_job("publish"),


use rule report_step as verify with:
    """Compare the summary with the committed one."""
    input:
        summary=rules.summarise.output.summary,
    log:
        f"{FACESR_LOGS}/verify.log",
    params:
        job=report_job("verify"),


use rule report_step as keep_reference with:
    """Renew the committed copy of the results, leaving out faces that may not be passed on."""
    input:
        files=[
            rules.summarise.output.summary,
            rules.record.output.record,
            *item_files(PLAN.shareable_items),
        ],
        sweeps=rules.plot_sweeps.output.listing,
    log:
        f"{FACESR_LOGS}/keep_reference.log",
    params:
        job=report_job("keep_reference"),


use rule report_step as clean with:
    """Free the part of the cache that no folder of results rests on."""
    log:
        f"{FACESR_LOGS}/clean.log",
    params:
        job=report_job("clean"),
