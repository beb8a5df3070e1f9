"""Lanes: places that run one cell at a time, in this process or in a worker."""

from abc import ABC, abstractmethod
from contextlib import ExitStack
from threading import Lock

from albench.experiment.job import Job
from albench.experiment.records import Outcome
from albench.experiment.runner import Runner
from albench.experiment.sandbox import Sandbox
from albench.numerics.threads import one_thread
from albench.preparation.sources import Source
from albench.registry import pickling


class Lane(ABC):
    """Every lane gives its cells one thread, so that results do not depend on the lane."""

    @abstractmethod
    def start(self) -> None:
        """Get ready, before taking a cell that another lane could run sooner."""

    @abstractmethod
    def run(self, source: Source, job: Job) -> Outcome: ...

    @abstractmethod
    def close(self) -> None: ...


class InlineLane(Lane):
    def __init__(self) -> None:
        self._runner = Runner()
        self._limits = ExitStack()

    def start(self) -> None:
        self._limits.enter_context(one_thread())

    def run(self, source: Source, job: Job) -> Outcome:
        return self._runner.run(source, job)

    def close(self) -> None:
        self._limits.close()


class PickledData:
    """Each data set pickled once for all lanes, with the code of the plugin files."""

    def __init__(self) -> None:
        self._pickles: dict[str, bytes] = {}
        self._lock = Lock()

    def of(self, source: Source) -> bytes:
        with self._lock:
            if source.name not in self._pickles:
                self._pickles[source.name] = pickling.dumps_with_code(source)
            return self._pickles[source.name]


class ProcessLane(Lane):
    def __init__(self, data: PickledData, timeout: float | None) -> None:
        self._data = data
        self._sandbox = Sandbox(timeout)

    def start(self) -> None:
        self._sandbox.start()

    def run(self, source: Source, job: Job) -> Outcome:
        return self._sandbox.run(source.name, self._data.of(source), pickling.dumps(job))

    def close(self) -> None:
        self._sandbox.close()
