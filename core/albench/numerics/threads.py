"""Using every core: BLAS on one thread, and blocks of rows on threads of our own.

NumPy and SciPy each bring a BLAS, whose idle threads spin for a while. Code that calls both in
turn then runs several times slower than on one thread. Our threads do not spin, and they share
out elementwise passes too. Blocks are cut by shape alone, so their results are the same on any
number of threads.
"""

import os
from collections import deque
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, nullcontext, suppress
from contextvars import ContextVar, copy_context
from functools import cache
from threading import Lock
from typing import Any, Generic, TypeVar

import scipy.linalg  # noqa: F401  # loads the BLAS that the limits must reach
from threadpoolctl import ThreadpoolController

from albench.feedback import NotesOnly, current_listener, listening, track

T = TypeVar("T")
R = TypeVar("R")

_MOST_THREADS = 8
"""Each thread holds a block's tables, and all of them share Python's lock between NumPy's calls."""
_WORTH_BLAS_THREADS = 1e9
"""From so many multiplications on, BLAS's threads save more time than their spinning costs."""

_is_shared_out: ContextVar[bool] = ContextVar("is_shared_out", default=False)


def in_parallel(
    function: Callable[[T], R], items: Collection[T], activity: str | None = None
) -> list[R]:
    """``[function(item) for item in items]`` on all cores, with progress if ``activity`` is named.

    An item should be a millisecond or more of NumPy's work. The function may fill its own part of
    a shared array. It must not draw from a shared generator, or use a ``Pool``'s cache or model.
    Code with threads of its own, such as scikit-learn's k-means, is better called directly. Within
    the function and within a study, ``in_parallel`` is a plain loop.

    >>> in_parallel(sum, [(1, 2), (3, 4)])
    [3, 7]
    """
    if len(items) < 2 or (count := min(thread_count(), len(items), _MOST_THREADS)) < 2:
        return [function(item) for item in (track(items, activity) if activity else items)]
    work = _SharedItems(function, items)
    with one_blas_thread():
        helpers = [_helpers().submit(copy_context().run, work.help) for _ in range(count - 1)]
        try:
            work.lead(activity)
        finally:
            work.waiting.clear()
            wait([each for each in helpers if not each.cancel()])  # a late one is not waited for
    if work.errors:
        raise work.errors[min(work.errors)]
    return [work.results[place] for place in range(len(items))]


def thread_count() -> int:
    """How many threads may work here: as many as the user leaves to BLAS.

    That follows ``OMP_NUM_THREADS`` and threadpoolctl. It is 1 in a study and in ``in_parallel``.
    """
    return 1 if _is_shared_out.get() else _BLAS.allowed()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Keep BLAS on one thread within this block or decorated function, and then put it back."""
    _BLAS.hold()
    try:
        yield
    finally:
        _BLAS.release()


@contextmanager
def blas_threads(multiplications: float) -> Iterator[None]:
    """Give BLAS its threads back for one factorisation, if that is large enough to gain."""
    count = thread_count() if multiplications >= _WORTH_BLAS_THREADS else 1
    with one_blas_thread(), _BLAS.lent(count) if count > 1 else nullcontext():
        yield


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep all libraries on one thread, even an OpenMP that is loaded within the block."""
    loaded, asked = ThreadpoolController(), os.environ.get("OMP_NUM_THREADS")
    usual = _threads_by_default()
    os.environ["OMP_NUM_THREADS"] = "1"
    try:
        with loaded.limit(limits=1):
            yield
    finally:
        os.environ.pop("OMP_NUM_THREADS", None)
        os.environ.update({"OMP_NUM_THREADS": asked} if asked is not None else {})
        known = {each.filepath for each in loaded.lib_controllers}
        for each in ThreadpoolController().lib_controllers:
            if each.filepath not in known:
                each.set_num_threads(usual)


class _SharedItems(Generic[T, R]):
    """Items that the calling thread and its helpers take in turn, until none is left."""

    def __init__(self, function: Callable[[T], R], items: Collection[T]) -> None:
        self._function, self._count = function, len(items)
        self.waiting = deque(enumerate(items))
        self.results: dict[int, R] = {}
        self.errors: dict[int, BaseException] = {}

    def lead(self, activity: str | None) -> None:
        for done in track(range(self._count), activity) if activity else range(self._count):
            if len(self.results) <= done:
                copy_context().run(self._take_one)

    def help(self) -> None:
        while self.waiting:
            self._take_one()

    def _take_one(self) -> None:
        _is_shared_out.set(True)
        with suppress(IndexError), listening(NotesOnly(current_listener())):
            place, item = self.waiting.popleft()
            try:
                self.results[place] = self._function(item)
            except BaseException as error:
                self.errors[place] = error
                self.waiting.clear()


@cache
def _helpers() -> ThreadPoolExecutor:
    """They are kept, asleep, since starting a thread can take milliseconds."""
    return ThreadPoolExecutor(_MOST_THREADS - 1, "albench")


class _BlasLimit:
    """The limit is the whole process's: the first to come sets it, the last to go lifts it."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._holders, self._allowed = 0, 1
        self._limit: Any = None

    def allowed(self) -> int:
        with self._lock:
            return self._allowed if self._holders else _users_limit()

    def hold(self) -> None:
        with self._lock:
            if not self._holders:
                self._allowed = _users_limit()
                self._limit = _blas().limit(limits=1)
            self._holders += 1

    def release(self) -> None:
        with self._lock:
            self._holders -= 1
            if not self._holders:
                self._limit.restore_original_limits()

    @contextmanager
    def lent(self, count: int) -> Iterator[None]:
        _blas().limit(limits=count)
        try:
            yield
        finally:
            _blas().limit(limits=1)


_BLAS = _BlasLimit()
if hasattr(os, "register_at_fork"):  # a forked process has none of its parent's threads
    os.register_at_fork(after_in_child=_helpers.cache_clear)


def _users_limit() -> int:
    limits = [each.num_threads for each in _blas().lib_controllers]
    return int(min(limits)) if limits else _threads_by_default()  # Apple's BLAS does not say


def _threads_by_default() -> int:
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return max(int(asked), 1) if asked.isdigit() else _cores()


@cache
def _cores() -> int:
    import joblib

    return int(joblib.cpu_count())


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")
