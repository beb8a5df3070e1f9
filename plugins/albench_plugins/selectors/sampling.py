"""Working on a random sample of a pool that is larger than a method needs or can afford."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from albench import Pool, Rows, Selector, note

STREAMING_ROWS = 100_000
"""The limit for methods that pass over all rows for each pick."""
PAIRWISE_ROWS = 4000
"""The limit for methods that compare every row with every other."""
PICKS_PER_SAMPLE = 100


def announce() -> None:
    note("works on a random sample of this large pool (exact=true takes every row)")


@dataclass(kw_only=True)
class Sampling(Selector):
    """Gives ``choose`` the whole pool, or its labelled rows and a sample that stays the same."""

    exact: bool = False

    sparse = True

    def __post_init__(self) -> None:
        self._rows: Rows = np.empty(0, np.intp)
        self.forget()

    @abstractmethod
    def choose(self, pool: Pool, n: int) -> Rows:
        """As ``select``."""

    def limit(self, labels: int) -> int:
        """How many rows to work on, on the way to so many labels."""
        return STREAMING_ROWS

    def forget(self) -> None:
        """Drop any state that is kept between rounds, because the rows in use have changed."""

    def select(self, pool: Pool, n: int) -> Rows:
        labels = len(pool.labeled) + n
        size = max(self.limit(labels), 2 * labels)
        if self.exact or len(pool.priority) <= size:
            rows = np.arange(len(pool.priority))
        else:
            announce()
            usable = np.concatenate([pool.candidates, pool.labeled])
            first = np.argpartition(pool.priority[usable], min(size, len(usable) - 1))[:size]
            rows = np.flatnonzero(np.bincount(np.concatenate([usable[first], pool.labeled])))
        if not np.array_equal(rows, self._rows):
            self._rows = rows
            self.forget()
        return rows[self.choose(pool if len(rows) == len(pool.priority) else pool.subset(rows), n)]
