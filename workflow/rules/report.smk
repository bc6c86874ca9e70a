use rule step as summarise with:
    """Gather every score: per image, as means, and as paired differences."""
    input:
        version("summarise"),
        files=parent("files", "summarise"),
    output:
        summary=f"{RESULTS}/summary.csv",
        comparisons=f"{RESULTS}/comparisons.csv",
        scores=f"{RESULTS}/scores.csv",
    log:
        f"{RESULTS}/logs/summary.log",
    params:
        task=task("summarise"),


use rule step as tabulate with:
    """Write one table in four formats."""
    input:
        version(),
        files=parent("files"),
    output:
        markdown=f"{RESULTS}/tables/{{item}}.md",
        csv=f"{RESULTS}/tables/{{item}}.csv",
        latex=f"{RESULTS}/tables/{{item}}.tex",
        html=f"{RESULTS}/tables/{{item}}.html",
    log:
        f"{RESULTS}/logs/tables/{{item}}.log",


use rule step as plot with:
    """Draw one figure."""
    input:
        version(),
        files=parent("files"),
    output:
        figure=f"{RESULTS}/figures/{{item}}.png",
    log:
        f"{RESULTS}/logs/figures/{{item}}.log",


use rule step as plot_sweeps with:
    """Draw a curve for each setting that has several values."""
    input:
        version("plot_sweeps"),
        files=parent("files", "plot_sweeps"),
    output:
        curves=directory(f"{RESULTS}/figures/sweeps"),
    log:
        f"{RESULTS}/logs/sweeps.log",
    params:
        task=task("plot_sweeps"),


use rule step as record with:
    """Write the resolved configuration, with versions and data checksums."""
    input:
        version("record"),
        faces=parent("faces", "record"),
        outputs=parent("outputs", "record"),
    output:
        record=f"{RESULTS}/config.yaml",
    log:
        f"{RESULTS}/logs/config.log",
    params:
        task=task("record"),


use rule step as publish with:
    """Put the tables, the figures and their provenance on one page."""
    input:
        version("publish"),
        files=[*item_files(PLAN.items, ".html", ".png"), *rules.plot_sweeps.output],
        record=rules.record.output.record,
    output:
        page=f"{RESULTS}/report.html",
    log:
        f"{RESULTS}/logs/report.log",
    params:
        task=task("publish"),


use rule step as verify with:
    """Compare the summary with the committed one."""
    input:
        summary=rules.summarise.output.summary,
    log:
        f"{RESULTS}/logs/verify.log",
    params:
        task=task("verify"),


use rule step as keep_reference with:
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
    params:
        task=task("keep_reference"),


for name in PLAN.items:

    rule:
        name:
            name
        input:
            item_files([name]),
