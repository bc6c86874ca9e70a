"""Running one job: the only code that a Snakemake script calls."""

import json
import os
import shutil
import traceback
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from facesr.errors import exit_on_input_error

# Jobs get the data folder from here, not from their settings, so that moving it reruns nothing.
DATA_VARIABLE = "FACESR_DATA"
# Likewise the files and modules that have the user's own methods, as JSON.
METHODS_VARIABLE = "FACESR_METHODS"


def data_folder() -> Path:
    return Path(os.environ.get(DATA_VARIABLE) or "data").expanduser()


def run_job(job: Mapping[str, Any], files: Mapping[str, str | list[str]], log: str) -> None:
    """Call the `run` of the job's step with its named input and output files and its settings."""
    Path(log).write_text(json.dumps(job, indent=1) + "\n", encoding="utf-8")
    paths = {
        name: Path(file) if isinstance(file, str) else [Path(each) for each in file]
        for name, file in files.items()
        if file
    }
    with exit_on_input_error():
        try:
            _include_own_methods()
            import_module(f"facesr.pipeline.steps.{job['step']}").run(**paths, **job["settings"])
        except Exception:
            with Path(log).open("a", encoding="utf-8") as file:
                traceback.print_exc(file=file)
            raise
    _remove_other_versions(Path(log).parent, job["version"])


def _include_own_methods() -> None:
    for source in json.loads(os.environ.get(METHODS_VARIABLE, "[]")):
        import_module("facesr.methods.plugins").include(source)


def _remove_other_versions(folder: Path, version: str) -> None:
    if folder.name == version:
        for other in folder.parent.iterdir():
            if other != folder:
                shutil.rmtree(other, ignore_errors=True)
