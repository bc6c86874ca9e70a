"""Running one job: the only code that a Snakemake script calls."""

import json
import os
import sys
import traceback
from collections.abc import Mapping
from contextlib import ExitStack, redirect_stderr, redirect_stdout, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from facesr.errors import InputError
from facesr.pipeline.imports import listing_imports
from facesr.pipeline.plan import SAVED_PLAN, Plan
from facesr.pipeline.results import ResultsFolder
from facesr.provenance.code import source_digest
from facesr.storage import DATA_VARIABLE

Files = Mapping[str, str | list[str]]


def run_job(name: str, inputs: Files, outputs: Mapping[str, str], log: str) -> None:
    """Call the `run` of the job's step, with its named input and output files and its settings.

    All that the step prints goes to the log, which after a failure ends with the cause. Any text
    that the step returns is for the user.
    """
    with Path(log).open("w", encoding="utf-8", buffering=1) as file:
        try:
            with redirect_stdout(file), redirect_stderr(file):
                said = _run(name, inputs, outputs)
        except Exception as error:
            cause = str(error) if isinstance(error, InputError) else _with_place(error)
            with suppress(OSError):
                print(f"{traceback.format_exc()}\nerror: {cause}", file=file)
                sys.exit(1)
            sys.exit(f"error: {cause}")  # The disk is full.
    if said:
        print("\r\033[K" * sys.stdout.isatty() + said, flush=True)  # Over the progress bar.


def _run(name: str, inputs: Files, outputs: Mapping[str, str]) -> Any:
    if not (SAVED_PLAN.exists() and name in (plan := Plan.read()).jobs):
        raise InputError(
            "this job is not in the saved plan. A Snakefile that has an `onstart` of its own, or "
            "uses facesr as a module, must call `start_facesr()` there"
        )
    job = plan.jobs[name]
    print(json.dumps({key: job.settings[key] for key in job.settings if key != "runs"}))
    # Otherwise the new code's result would be kept under the old code's name.
    if source_digest(tuple(job.modules)) != job.source:
        raise InputError("this job's code was edited after the run began; start the run again")
    os.environ[DATA_VARIABLE] = plan.data
    read = {
        part: Path(file) if isinstance(file, str) else [Path(each) for each in file]
        for part, file in inputs.items()
    }
    written = {part: Path(file) for part, file in outputs.items()}
    with ExitStack() as stack:
        if job.plugins:
            slot = plan.cached_folders()[name].parent
            stack.enter_context(listing_imports(slot, job.imports))
        for source in job.plugins:
            import_module("facesr.plugins").load_plugins(source)
        for report in (report for report, its in plan.reports.items() if its == name and written):
            draft = stack.enter_context(ResultsFolder(Path(plan.results)).writing(report, name))
            written = {k: draft / file.relative_to(plan.results) for k, file in written.items()}
        return import_module(job.modules[0]).run(**read, **written, **job.settings)


def _with_place(error: Exception) -> str:
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({place.filename}, line {place.lineno})"
