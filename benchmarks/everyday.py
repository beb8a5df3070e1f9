"""Time what users wait for, with default settings: on all cores, on one, and beside others.

    python -m benchmarks.everyday [work rivals finding threads] [--only TEXT]
        [--released PYTHON] [--asreview PYTHON]

Each PYTHON belongs to another environment: one with an earlier albench, one with ASReview.
``suites/work.py`` has the work. Each piece runs in a process of its own, after a warm-up on a small
pool. Leave the machine idle.
"""

import argparse
import json
import logging
import os
import signal
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.suites import work
from benchmarks.suites.data import clusters
from benchmarks.timing import head, show, timed

WORK = work.SELECTING | work.LEARNING | work.LOOPS | work.COMMANDS
_NOT_RELEASED = ("learner", "annotators", "status", "predict", "find")
"""Words in the names of the work that the first release cannot do."""
RIVALS = (
    "bait / NumPy, letter",
    "epig / NumPy, pendigits",
    "activelab's round / cleanlab, labelme",
    "loop / scikit-activeml, labelme",
)
EVERY = {"selector": work.selection, "learner": work.learning}
_PATIENCE = (7, 1.5, 1, 1, 1, 1, 0)
"""After each turn, the seconds within which another starts. The first pays for fresh memory."""
_RELEASED_SECONDS = 70


def dense_table(folder, small):
    from benchmarks.rivals import table

    X, y = clusters(300 if small else 2000, 48)
    return lambda: table("lapgod", X, y, alpha=0.01, beta=0.001, neighbors=2, start=0)


def forest(labels, folder, small):
    from sklearn.ensemble import RandomForestClassifier

    X, rows, y, new = work.letters(labels, folder, small)
    return lambda: RandomForestClassifier().fit(X[rows], y[rows]).predict(new)


PEERS = {"lapgod, 2,000 x 48": dense_table} | {
    name: partial(forest, *each.args) for name, each in work.LEARNING.items()
}


def measure(kind, name, folder, *threads):
    """In the process that ``apart`` starts: print the seconds on each of ``threads``."""
    logging.disable(logging.WARNING)
    if kind in EVERY:
        set_ups = [partial(EVERY[kind], name, rows) for rows in work.POOL_ROWS]
    else:
        set_ups = [{"work": WORK, "peer": PEERS}[kind][name]]
    set_ups[0](Path(folder), True)()
    runs = [run for each in set_ups for run in in_turns(each(Path(folder), False), threads)]
    remark = runs[0].result if isinstance(runs[0].result, str) else ""
    print(json.dumps([*(run.seconds for run in runs), remark]))


def in_turns(ready, threads):
    """The best run on each of ``threads``. They take turns, so that noise falls on all alike."""
    turns, began = [], time.perf_counter()
    for patience in _PATIENCE:
        turns.append([once(ready, each) for each in threads])
        if time.perf_counter() - began > patience:
            break
    return [min(runs, key=lambda run: run.seconds) for runs in zip(*turns, strict=True)]


def once(ready, threads):
    with work.on_threads(threads):
        return timed(ready, runs=1)


def apart(*arguments, python=sys.executable, limit=None):
    """What ``measure`` prints. After ``limit`` seconds it is stopped."""
    code = "import sys, benchmarks.everyday as it; it.measure(*sys.argv[1:])"
    line = [python, "-c", code, *arguments]
    process = subprocess.Popen(line, stdout=subprocess.PIPE, process_group=0)
    try:
        return json.loads(process.communicate(timeout=limit)[0])
    except subprocess.TimeoutExpired:
        return "unfinished", f"stopped after {limit} s"
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)


def everyday_work(options, folder):
    head("work", "seconds", "on one thread", "released", "peer", "peer / ours", "remarks")
    for name in filter(options.wanted, WORK):
        ours, on_one, remark = apart("work", name, folder, *work.THREADS)
        released = peer = ""
        if options.released and not any(word in name for word in _NOT_RELEASED):
            settings = {"python": options.released, "limit": _RELEASED_SECONDS}
            released, its_remark = apart("work", name, folder, "all", **settings)
            remark += f"; released: {its_remark}" * bool(its_remark)
        if name in PEERS:
            peer = min(apart("peer", name, folder, *work.THREADS)[:-1])
        show(name, ours, on_one, released, peer, peer and peer / ours, remark.lstrip("; "))


def rivals(options, folder):
    from benchmarks import recent_rivals

    if names := list(filter(options.wanted, RIVALS)):
        recent_rivals.main(*names)


def finding(options, folder):
    from benchmarks import screening

    if options.asreview and (names := list(filter(options.wanted, screening.DEVELOPMENT))):
        asreview = Path(options.asreview).absolute()
        print()
        screening.compare_speeds(
            argparse.Namespace(asreview=asreview, review=names, keep=Path(folder))
        )


def threads(options, folder):
    from benchmarks.suites.driving import REGISTRY, SELECTORS

    for kind, names in ("selector", SELECTORS), ("learner", REGISTRY.entries["evaluators"]):
        head(kind, *(f"{rows:,} rows: {what}" for rows in work.POOL_ROWS for what in ("s", "gain")))
        for name in filter(options.wanted, names):
            few, few_on_one, many, many_on_one, _ = apart(kind, name, folder, *work.THREADS)
            show(name, few, f"{few_on_one / few:.2f}x", many, f"{many_on_one / many:.2f}x")


if __name__ == "__main__":
    parts = {"work": everyday_work, "rivals": rivals, "finding": finding, "threads": threads}
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; by default all")
    parser.add_argument("--released", metavar="PYTHON")
    parser.add_argument("--asreview", metavar="PYTHON")
    parser.add_argument("--only", action="append", help="just the rows whose names hold this")
    options = parser.parse_args()
    options.wanted = lambda name: any(text in name for text in options.only or [""])
    with tempfile.TemporaryDirectory() as folder:
        for name in options.parts or parts:
            parts[name](options, folder)
