"""Running the `facesr run` command, and reading what it did."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd

ENVIRONMENT = {key: value for key, value in os.environ.items() if key != "FACESR_DATA"}


def command(*arguments):
    return [sys.executable, "-c", "from facesr.cli import main; main()", "run", *arguments]


def run(folder, *arguments, fails=False, apart=False, **environment):
    """Only if `apart` does each job get a process of its own, as it does for a user."""
    together = [sys.executable, str(Path(__file__).parent / "pipeline/one_process.py"), *arguments]
    done = subprocess.run(
        command(*arguments) if apart else together,
        cwd=folder,
        env=ENVIRONMENT | environment,
        capture_output=True,
        text=True,
    )
    assert bool(done.returncode) == fails, done.stderr
    return done.stdout + done.stderr


def rules_run(folder):
    """Return the rule of each job that the last run finished, from Snakemake's own log."""
    log = max(folder.glob(".snakemake/log/*.log")).read_text()
    return sorted(re.findall(r"Finished jobid: \d+ \(Rule: (\w+)\)", log))


def summary(folder, name="quickstart"):
    return pd.read_csv(folder / "results" / name / "summary.csv", keep_default_na=False)
