"""Running one job: the only code that a Snakemake script calls."""

import json
import os
import re
import sys
import time
import traceback
from collections.abc import Mapping
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from facesr.errors import InputError, exit_on_input_error
from facesr.pipeline.code import code_digest

# As JSON: the files and modules that have the user's own methods, each with its root.
METHODS_VARIABLE = "FACESR_METHODS"


def run_job(
    task: Mapping[str, Any],
    files: Mapping[str, str | list[str]],
    log: str,
    allowed: Mapping[str, Any],
) -> None:
    """Call the `run` of the task's step with its named input and output files and its settings.

    The log gets the task, any traceback, and what the job used beside what it was `allowed`.
    """
    paths = {
        name: Path(file) if isinstance(file, str) else [Path(each) for each in file]
        for name, file in files.items()
        if file
    }
    start = time.monotonic()
    _note(log, json.dumps(task, indent=1))
    with exit_on_input_error():
        try:
            _prepare_code(task)
            import_module(task["modules"][0]).run(**paths, **task["settings"])
        except Exception:
            _note(log, traceback.format_exc())
            raise
    _note(log, _usage(time.monotonic() - start, allowed))


def _note(log: str, text: str) -> None:
    # If a full disk failed the job here, Snakemake would delete its finished result.
    with suppress(OSError), Path(log).open("a", encoding="utf-8") as file:
        print(text, file=file)


def _prepare_code(task: Mapping[str, Any]) -> None:
    own = json.loads(os.environ.get(METHODS_VARIABLE, "{}"))
    # Otherwise the new code's result would be kept under the old code's name.
    if code_digest(tuple(task["modules"]), tuple(map(tuple, own.values()))) != task["code"]:
        raise InputError("this job's code was edited after the run began; start the run again")
    for source in own:
        import_module("facesr.plugins").include(source)


def _usage(seconds: float, allowed: Mapping[str, Any]) -> str:
    parts = [f"{time.process_time():.1f} s of CPU", f"{seconds:.1f} s of {60 * allowed['runtime']}"]
    if sys.platform == "linux":  # `getrusage` would give Snakemake's peak, where that is higher.
        for kilobytes in re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text()):
            parts.append(f"{int(kilobytes) / 1024:.0f} MB of {allowed['mem_mb']}")
    return f"used {', '.join(parts)}"
