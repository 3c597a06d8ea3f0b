"""Clocks, and the lines of the report."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import spacy_perin

Job = Callable[[], object]


class Usage(NamedTuple):
    seconds: float
    gigabytes: float


def least(jobs: dict[str, Job], rounds: int = 3) -> dict[str, float]:
    """Each job's least CPU time, its child processes' included. The jobs take turns."""
    seconds = dict.fromkeys(jobs, float("inf"))
    for _ in range(rounds):
        for name, job in jobs.items():
            start = _clock()
            job()
            seconds[name] = min(seconds[name], _clock() - start)
    return seconds


def _clock() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def python(*arguments: object) -> Usage:
    """Run a new interpreter. The memory is its peak, in Linux's unit."""
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {arguments}")
    return Usage(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e9)


def command(*arguments: object) -> Usage:
    return python("-m", "spacy_perin", *arguments)


def inputs(path: Path | str, count: int | None = None) -> list[str]:
    return [graph.input for graph in islice(spacy_perin.read(path), count)]


def report(name: str, seconds: float, note: str = "") -> None:
    print(f"  {name:<44}{seconds:>8.2f} s  {note}", flush=True)
