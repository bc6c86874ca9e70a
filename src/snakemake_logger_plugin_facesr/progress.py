"""How far a run has got, and how long the rest should take."""

import time
from collections import Counter, defaultdict
from statistics import mean, median
from typing import TextIO

LOG_LINES = 10


class Progress:
    """A bar on a terminal; anywhere else, a line for each tenth of the jobs."""

    def __init__(self, jobs_by_rule: dict[str, int], stream: TextIO) -> None:
        from tqdm import tqdm  # Every Snakemake command imports every plug-in.

        self._left = Counter({rule: n for rule, n in jobs_by_rule.items() if rule != "total"})
        self._total, self._stream, self._began = self._left.total(), stream, time.monotonic()
        self._running: dict[int, tuple[str, float]] = {}
        self._durations = defaultdict[str, list[float]](list)
        layout = "{percentage:3.0f}% |{bar}| {n}/{total} jobs in {elapsed}{postfix}"
        self._bar = tqdm(
            total=self._total,
            file=stream,
            bar_format=layout,
            disable=None,
            mininterval=0,
            dynamic_ncols=True,
        )

    def start(self, job: int, rule: str) -> None:
        self._running[job] = rule, time.monotonic()

    def finish(self, job: int) -> None:
        if job not in self._running:
            return
        rule, started = self._running.pop(job)
        self._durations[rule].append(time.monotonic() - started)
        self._left[rule] -= 1
        done, format_time = self._total - self._left.total(), self._bar.format_interval
        left = f"about {format_time(self._seconds_left())} left"
        self._bar.set_postfix_str(left if done < self._total else "", refresh=False)
        self._bar.update()
        tenths = [count * LOG_LINES // self._total for count in (done - 1, done)]
        if self._bar.disable and tenths[0] < tenths[1]:
            elapsed = format_time(time.monotonic() - self._began)
            line = f"{done} of {self._total} jobs in {elapsed}" + f", {left}" * (done < self._total)
            print(line, file=self._stream, flush=True)

    def make_room(self) -> None:
        """Clear the bar for a line of text. It comes back with the next job."""
        self._bar.clear()

    def close(self) -> None:
        self._bar.close()

    def _seconds_left(self) -> float:
        """Rules differ a hundredfold in their time, so each is estimated from its own jobs."""
        now = time.monotonic()
        seen = {rule: list(durations) for rule, durations in self._durations.items()}
        at_once = sum(map(sum, seen.values())) + sum(now - t for _, t in self._running.values())
        at_once = max(at_once / (now - self._began), 1)
        usual = median(duration for durations in seen.values() for duration in durations)
        for rule, started in self._running.values():  # A long first job tells of the others.
            seen.setdefault(rule, [max(usual, now - started)])
        return sum(n * mean(seen.get(rule, [usual])) for rule, n in self._left.items()) / at_once
