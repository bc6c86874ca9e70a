"""Knowing facesr's files in a folder of results from version 0.1, which kept no record of them."""

import json
from collections.abc import Iterator
from pathlib import Path

# The files that were written with each log, as patterns; {} is the log's own name.
FILES_BY_LOG = {
    "tables/*.log": ["tables/{}.md", "tables/{}.csv", "tables/{}.tex", "tables/{}.html"],
    "figures/*.log": ["figures/{}.png"],
    "dataset/*.log": ["dataset/{}"],
    "summary.log": ["summary.csv", "comparisons.csv", "scores.csv"],
    "sweeps.log": ["figures/sweeps/*.png", "figures/sweeps/.snakemake_timestamp"],
    "config.log": ["config.yaml"],
    "report.log": ["report.html"],
    "export.log": ["export/inputs.csv", "export/.inputs.json"],
    "export_results.log": ["export/results.csv", "export/.results.json"],
    "verify.log": [],
    "reference.log": [],
}
SLACK = 5  # Seconds. Snakemake touches a job's files just after it ends; anything later is an edit.


def files_of_first_version(results: Path) -> Iterator[Path]:
    """Yield each of its logs, and the files of that log's job which have not been edited since."""
    for logs, patterns in FILES_BY_LOG.items():
        for log in results.glob(f"logs/{logs}"):
            if b"facesr.pipeline.steps" in log.read_bytes():
                files = [
                    log,
                    *(f for each in patterns for f in results.glob(each.format(log.stem))),
                ]
                for pictures in [file for file in files if file.suffix == ".json"]:
                    files += [pictures.parent / name for name in json.loads(pictures.read_bytes())]
                ended = log.stat().st_mtime + SLACK
                yield from (f for f in files if f.is_file() and f.stat().st_mtime <= ended)
