"""A worker process that runs jobs, so that a hang or a crash costs one cell and no more.

The process pools in common use cannot do this: they fail every pending task when one worker
dies, and cannot be started from a Dask worker.
"""

import math
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Lock, Thread
from time import monotonic
from typing import IO, Any

from albench.experiment.processes import kill_with_descendants, start_python, start_watchdog
from albench.experiment.records import Outcome
from albench.experiment.runner import Runner, failure

IDLE_SECONDS = 120
"""A worker with nothing to do leaves after this long; the next job starts a new one."""
POLL_SECONDS = 0.2
"""Waits are cut this short, since on Windows Ctrl-C interrupts no wait for a lock or a pipe."""

_ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)


class Sandbox:
    """The parent's end. Data and jobs arrive pickled, and each data set is sent once."""

    def __init__(self, timeout: float | None) -> None:
        self._timeout = timeout
        self._worker: _Worker | None = None
        self._closed = False
        self._lock = Lock()  # ``close`` may come from another thread

    def start(self) -> None:
        """Have a worker ready, with its imports done."""
        with suppress(EOFError):  # ``run`` tries again, and reports it
            self._ready_worker()

    def run(
        self,
        dataset: str,
        data: bytes,
        job: bytes,
        is_cancelled: Callable[[], bool] = lambda: False,
    ) -> Outcome:
        try:
            worker = self._ready_worker()
            worker.send((None if dataset == worker.dataset else data, job))
            worker.dataset = dataset
            worker.receive(None, is_cancelled)  # the plugin's imports do not count as its time
            outcome: Outcome = worker.receive(self._timeout, is_cancelled)
        except TimeoutError:
            self._end_worker()
            return Outcome("timeout", f"took longer than the timeout of {self._timeout:g} s")
        except (EOFError, OSError, ValueError):  # ValueError: ``close`` has closed the pipe
            return Outcome("died", f"its worker died with exit status {self._end_worker()}")
        return outcome

    def close(self) -> None:
        self._closed = True
        self._end_worker()

    def _ready_worker(self) -> "_Worker":
        if (worker := self._worker) and worker.is_alive():
            return worker
        self._end_worker()
        with self._lock:
            if self._closed:
                raise EOFError
            worker = self._worker = _Worker()
        worker.receive(None, lambda: False)
        return worker

    def _end_worker(self) -> int | None:
        with self._lock:
            worker, self._worker = self._worker, None
            return worker.end() if worker else None


class _Worker:
    """One process that runs ``serve``, and the pipes to it."""

    def __init__(self) -> None:
        self.dataset: str | None = None
        """The data set that it holds."""
        self._process = start_python(
            f"serve(owner={os.getpid()})",
            __name__,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ONE_THREAD,
        )
        self._replies = _messages_from(self._process.stdout)

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def send(self, message: object) -> None:
        _send(self._process.stdin, message)

    def receive(self, timeout: float | None, is_cancelled: Callable[[], bool]) -> Any:
        """The next reply. Raises TimeoutError, or EOFError if none can come."""
        deadline = monotonic() + (timeout or math.inf)
        while (left := deadline - monotonic()) > 0:
            with suppress(Empty):
                if (reply := self._replies.get(timeout=min(left, POLL_SECONDS))) is None:
                    raise EOFError
                return reply
            if not self.is_alive() or is_cancelled():  # its children may keep the pipe open
                raise EOFError
        raise TimeoutError

    def end(self) -> int:
        """Kill it with all that it has started, and return its exit status."""
        kill_with_descendants(self._process.pid)
        with suppress(OSError):
            self._process.stdin.close()
        return int(self._process.wait())


def serve(owner: int) -> None:
    """The worker's end."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # whatever a plugin prints must not reach the pipe
    _watchdog = start_watchdog(owner)
    import sklearn.linear_model  # noqa: F401  # now, and not on some cell's clock

    inbox, runner = _messages_from(requests), Runner()
    with suppress(Empty, BrokenPipeError):
        _send(replies, "ready")
        while request := inbox.get(timeout=IDLE_SECONDS):
            data, pickled_job = request
            if data is not None:
                source = pickle.loads(data)
            try:
                job = pickle.loads(pickled_job)
            except (Exception, SystemExit) as error:
                job = failure(error)
            _send(replies, "started")
            outcome = job if isinstance(job, Outcome) else runner.run(source, job)
            sys.stdout.flush()
            _send(replies, outcome)
    os._exit(0)  # without waiting for a plugin's threads


def _send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def _messages_from(pipe: IO[bytes]) -> SimpleQueue[Any]:
    """A queue of all that arrives on a pipe, and then None."""
    messages: SimpleQueue[Any] = SimpleQueue()

    def read() -> None:
        with pipe, suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                messages.put(pickle.load(pipe))
        messages.put(None)

    Thread(target=read, daemon=True).start()
    return messages
