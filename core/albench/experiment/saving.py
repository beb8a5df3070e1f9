"""Committing cells beside the work, since waiting for the disk takes longer than a small cell."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from queue import SimpleQueue

from albench.experiment.records import Cell
from albench.experiment.store import Store


@contextmanager
def saving(store: Store) -> Iterator[Callable[[Cell], None]]:
    """Yields a function that saves a cell. A commit takes all that finished during the last one.

    Every cell is committed by the end of the block, however it ends. If a commit fails, the
    next call raises its error.
    """
    waiting: SimpleQueue[Cell | None] = SimpleQueue()

    def commit_until_the_end() -> None:
        while True:
            items = [waiting.get(), *(waiting.get() for _ in range(waiting.qsize()))]
            store.save(*filter(None, items))
            if items[-1] is None:
                return

    def save(cell: Cell) -> None:
        if writer.done():
            writer.result()
        waiting.put(cell)

    with ThreadPoolExecutor(1) as thread:
        writer = thread.submit(commit_until_the_end)
        try:
            yield save
        finally:
            waiting.put(None)
    writer.result()
