"""Timing a piece of work, and printing the figures as a Markdown table."""

import resource
import time
from pathlib import Path
from typing import NamedTuple


class Timed(NamedTuple):
    seconds: float
    megabytes: float
    result: object


def timed(work, runs=5):
    """The best of so many runs. No further one starts after three seconds."""
    reset = Path("/proc/self/clear_refs")  # on Linux, forget the peak of the set-up
    if reset.exists():
        reset.write_text("5")
    before, times, peaks = peak(), [], []
    while len(times) < runs and sum(times) < 3:
        began = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - began)
        peaks.append(peak())
    return Timed(min(times), peaks[0] - before, result)


def peak():
    if (status := Path("/proc/self/status")).exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1e3
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def show(*cells):
    print(
        "| "
        + " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells)
        + " |",
        flush=True,
    )


def head(*names):
    print()
    show(*names)
    show(*["---"] * len(names))
