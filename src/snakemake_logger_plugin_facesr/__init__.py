"""Snakemake's `--logger facesr`: one progress bar, and then the result or the cause of failure.

Snakemake finds a plug-in by the name of its package, which is why this one stands beside facesr.
Its own log, in .snakemake/log, still has everything.
"""

import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from logging import ERROR, WARNING, LogRecord
from pathlib import Path
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent
from snakemake_interface_logger_plugins.settings import LogHandlerSettingsBase

from snakemake_logger_plugin_facesr.progress import Progress

MOST_FAILURES = 3
# What Snakemake says before every run.
ROUTINE = ("host:", "Building DAG", "Assuming unrestricted", "Using shell")


@dataclass
class LogHandlerSettings(LogHandlerSettingsBase):
    full: bool = field(default=False, metadata={"help": "Show Snakemake's full output."})


class LogHandler(LogHandlerBase):
    """Follows Snakemake's events, and keeps failures back so that their cause comes last."""

    writes_to_stream, writes_to_file = True, False
    has_filter = has_formatter = needs_rulegraph = False

    def __post_init__(self) -> None:
        common: Any = self.common_settings
        # A dry run is asked for its list of jobs.
        self._full = getattr(self.settings, "full", False) or common.dryrun or common.verbose
        self._stream = sys.stdout if common.stdout else sys.stderr
        self._progress: Progress | None = None
        self._failures: dict[str, str] = {}  # What to say of each failed job, by its cause.
        self._errors: list[str] = []  # Snakemake's own.
        self._ending: Callable[[], str] = str
        self._succeeded = False

    def emit(self, record: LogRecord) -> None:
        details, text = vars(record), self.format(record)
        event = details.get("event")
        self._ending = details.get("ending", self._ending)
        if text.startswith("Nothing to be done"):
            self._succeeded = True
        elif event == LogEvent.PROGRESS and details["done"] == details["total"]:
            self._failures, self._errors, self._succeeded = {}, [], True  # Retries mended any.
        elif event == LogEvent.JOB_ERROR:
            self._note_failure(details)
        if self._full:
            self._say(text)
        elif event == LogEvent.RUN_INFO and "stats" in details:
            self._progress = Progress(details["stats"], self._stream)
        elif self._progress and event == LogEvent.JOB_INFO:
            self._progress.start(details["jobid"], details["rule_name"])
        elif self._progress and event == LogEvent.JOB_FINISHED:
            self._progress.finish(details["job_id"])
        elif self._progress and record.levelno >= ERROR:
            self._errors.append(text)
        elif record.levelno >= WARNING or not (event or self._progress or text.startswith(ROUTINE)):
            self._say(text)

    def close(self) -> None:
        if self._progress:
            self._progress.close()
        failures = list(self._failures.values())
        # Where no log of facesr's has the cause, Snakemake's messages do.
        unexplained = "" in self._failures or not failures
        for text in self._errors * unexplained + failures[:MOST_FAILURES]:
            self._say(text)
        if self._succeeded and not (failures or self._errors):
            self._say(self._ending())
        self._failures, self._errors, self._succeeded = {}, [], False  # Python closes it again.
        super().close()

    def _note_failure(self, details: dict[str, Any]) -> None:
        """A log of facesr's ends with the cause, from a line that starts with `error: `."""
        heading, cause = f"\nA job of the rule {details['rule_name']} failed.", ""
        for log in details["log"][:1]:
            heading += f" Its log is {log}"
            with suppress(OSError):
                _, found, rest = Path(log).read_text("utf-8", "replace").rpartition("\nerror: ")
                cause = (found + rest).rstrip() if found else ""
        if not (self._failures or self._full):
            self._say(f"A job of {details['rule_name']} failed. Those under way are left to end.")
        self._failures.setdefault(cause, heading + cause)

    def _say(self, text: str) -> None:
        if text and text != "None":
            if self._progress:
                self._progress.make_room()
            print(text, file=self._stream, flush=True)
