"""The work of ``work.py``, on all cores and on one."""

import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from albench.feedback import Collector, listening

from . import work
from .data import SMALL, Timing
from .driving import REGISTRY, SELECTORS

_THREADS = ["all"] if SMALL else list(work.THREADS)


class _Work(Timing):
    param_names = ("work", "threads")
    number = 1

    def setup(self, name, threads):
        self.stack = ExitStack()
        folder = Path(self.stack.enter_context(tempfile.TemporaryDirectory()))
        self.stack.enter_context(listening(Collector()))
        if not SMALL:
            self.table[name](folder, True)()
        self.stack.enter_context(work.on_threads(threads))
        self.work = self.table[name](folder, SMALL)

    def teardown(self, name, threads):
        self.stack.close()

    def time_work(self, name, threads):
        self.work()


def _params(table):
    """The trial run takes a suite's first work alone, since each costs a process."""
    return list(table)[: 1 if SMALL else None], _THREADS


class Selecting(_Work):
    params = _params(table := work.SELECTING)


class Learner(_Work):
    params = _params(table := work.LEARNING)


class Loop(_Work):
    params = _params(table := work.LOOPS)


class Commands(_Work):
    params = _params(table := work.COMMANDS)


def _at_each_size(set_up, names):
    return {
        f"{name}, {rows:,} rows": partial(set_up, name, rows)
        for name in names
        for rows in work.POOL_ROWS
    }


class EverySelector(_Work):
    params = _params(table := _at_each_size(work.selection, SELECTORS))


class EveryLearner(_Work):
    params = _params(table := _at_each_size(work.learning, REGISTRY.entries["evaluators"]))
