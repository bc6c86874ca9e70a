"""Timing calls and commands. Other work may share the machine, so the measure is CPU time."""

import os
import resource
import signal
import subprocess
import sys
import sysconfig
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")

LIMIT = 90  # CPU seconds for one call, after which the case's process is ended.
SHORT = 0.1  # Calls that take fewer seconds than this are timed three times.


def timed(function: Callable[..., T], *arguments: Any, **options: Any) -> tuple[T, float]:
    """Return the result and the seconds that it took."""
    # With no handler, the signal ends even a call that never comes back to Python.
    signal.setitimer(signal.ITIMER_PROF, LIMIT)
    try:
        start = time.thread_time()  # While a timer runs, Linux's process clock only counts ticks.
        return function(*arguments, **options), time.thread_time() - start
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def best(function: Callable[..., Any], *arguments: Any, **options: Any) -> float:
    """Return the seconds for a call: the least of three, if it is short."""
    times = [timed(function, *arguments, **options)[1]]
    while times[0] < SHORT and len(times) < 3:
        times.append(timed(function, *arguments, **options)[1])
    return min(times)


def climb(
    seconds_for: Callable[[int], float], counts: Sequence[int], patience: float
) -> Iterator[tuple[int, float]]:
    """Yield ever larger counts and their seconds, until the next looks like taking too long."""
    (before, then), (last, now) = (0, 0.0), (0, 0.0)
    for count in counts:
        if last and now + (now - then) * (count - last) / (last - before) > patience:
            return
        (before, then), (last, now) = (last, now), (count, seconds_for(count))
        yield last, now


def ladder(
    seconds_for: Callable[[int], float], counts: Sequence[int], patience: float
) -> Iterator[dict[str, str]]:
    """Yield a cell for each count, and the growth between the largest two that were timed."""
    times = {}
    for count, seconds in climb(seconds_for, counts, patience):
        times[count] = seconds
        yield {f"{count:,}": duration(seconds)}
    yield {f"{count:,}": "skipped" for count in counts if count not in times}
    yield {"Growth": growth(times)}


def growth(times: dict[int, float]) -> str:
    """Return the ratio of the last two times, scaled to counts that differ exactly tenfold."""
    if len(times) < 2:
        return ""
    (few, short), (many, long) = list(times.items())[-2:]
    return f"{long / short * 10 * few / many:.1f}x"


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def ratio(theirs: float, ours: float) -> str:
    return f"{theirs / ours:.1f}x: {duration(ours)} against {duration(theirs)}"


class Finished(NamedTuple):
    seconds: float  # Of CPU, with the processes that it started.
    wall: float
    output: str


def command(folder: Path, program: str, *arguments: object, limit: float = 600) -> Finished:
    """Run one of this environment's programs in `folder`, for at most `limit` s on the clock."""
    words = [str(Path(sysconfig.get_path("scripts"), program)), *map(str, arguments)]
    folder.mkdir(parents=True, exist_ok=True)
    spent, start = _children(), time.perf_counter()
    with subprocess.Popen(
        words,
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        process_group=0,
    ) as process:
        try:
            output, _ = process.communicate(timeout=limit)
        except BaseException:
            os.killpg(process.pid, signal.SIGKILL)  # Its jobs too.
            raise
    if process.returncode:
        raise RuntimeError(f"{' '.join(words)} failed:\n{output[-3000:]}")
    return Finished(_children() - spent, time.perf_counter() - start, output)


def _children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def peak() -> str:
    """Return the most memory that this process, or any one that it started, has held."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    unit = 1 if sys.platform == "darwin" else 1024
    return f"{max(usage.ru_maxrss for usage in usages) * unit / 1e6:,.0f} MB"
