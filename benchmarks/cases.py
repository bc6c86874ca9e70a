"""A case makes one row of a table, in a process of its own, so that its peak memory is its own."""

import multiprocessing
import signal
import subprocess
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from benchmarks.clock import LIMIT, peak
from facesr.errors import InputError

Cells = dict[str, str]
# A case yields its cells as it goes, so that those before a stop are not lost.
Row = Iterator[Cells]


@dataclass(frozen=True)
class Size:
    training: tuple[int, int, int]  # Few, usual and many faces.
    probes: tuple[int, ...]  # Each about ten times the last. The usual number is second to last.
    gallery: int
    patience: float  # A batch is skipped if it looks like taking more seconds than this.

    @property
    def usual_probes(self) -> int:
        return self.probes[-2]


FULL = Size((100, 1203, 12_000), (1, 9, 93, 930, 10_000), gallery=889, patience=3)
QUICK = Size((20, 40, 400), (1, 9, 93), gallery=8, patience=0.1)


@dataclass(frozen=True)
class Bench:
    size: Size
    folder: Path  # For inputs and runs, which later cases reuse.
    authors: Path | None = None


class Case:
    """`function(bench, *arguments)` yields the cells."""

    def __init__(self, name: str, function: Callable[..., Row], *arguments: Any, **labels: str):
        self.name, self.function, self.arguments = name, function, arguments
        self.labels = {"Case": name} | labels


def measure(case: Case, bench: Bench) -> Cells:
    """Return the case's row. Its Note says if it was skipped, was stopped or failed."""
    # A fork costs no imports. Its memory counts those of the parent, as a user's would.
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_work, args=(case, bench, sender))
    process.start()
    sender.close()
    row = dict(case.labels)
    with suppress(EOFError):
        while True:
            row |= receiver.recv()
    process.join()
    if process.exitcode == -signal.SIGPROF:
        return row | {"Note": f"stopped: the next step passed {LIMIT} s"}
    return row | ({"Note": f"failed with status {process.exitcode}"} if process.exitcode else {})


def _work(case: Case, bench: Bench, sender: Connection) -> None:
    try:
        for cells in case.function(bench, *case.arguments):
            sender.send({"Peak": peak()} | cells)
    except SkippedError as reason:
        sender.send({"Note": f"skipped: {reason}"})
    except subprocess.TimeoutExpired as error:
        sender.send({"Note": f"stopped after {error.timeout:.0f} s"})
    except Exception as error:
        traceback.print_exc()
        cause = error if isinstance(error, InputError) else type(error).__name__
        sender.send({"Note": f"failed: {cause}"})


class SkippedError(Exception):
    """The case needs something that is not installed or not there."""
