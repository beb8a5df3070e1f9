"""Working on a random sample of a pool that is larger than a method needs or can afford."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from albench import Array, Pool, Rows, Selector, note, track
from albench_plugins.selectors.view import View

STREAMING_ROWS = 100_000
"""The limit for methods that pass over all rows for each pick."""
SPARSE_PAIRS_ROWS = 20_000
"""The limit for methods that compare all pairs of rows, and keep little of each."""
NEAR_PAIRS_ROWS = 12_000
"""The limit up to which finding the near pairs of rows costs about as little as shortlists do."""
PAIRWISE_ROWS = 4000
"""The limit for methods that keep a number for every pair of rows."""
PICKS_PER_SAMPLE = 100


def all_pairs(pool: Pool | View, exact: bool) -> bool:
    """Whether to compare every row with every other."""
    return exact or len(pool.priority) <= PAIRWISE_ROWS


def announce() -> None:
    note("works on a random sample of the pool (exact=true takes every row)")


def announce_shortlists() -> None:
    note("works on shortlists of the pool (exact=true compares all pairs of rows)")


def instalments(n: int) -> Iterator[int]:
    """How many of ``n`` picks each sample in turn gives."""
    for done in track(range(0, n, PICKS_PER_SAMPLE), "Sampling"):
        yield min(PICKS_PER_SAMPLE, n - done)


def draw(weights: Array, size: int, rng: np.random.Generator) -> tuple[Rows, Array]:
    """Places drawn in proportion to their weights, and weights with which they stand for all.

    This is priority sampling (Duffield et al., 2007). The places with the largest random keys are
    drawn. Raising their weights to the largest key not drawn makes every weighted sum unbiased.
    """
    if len(weights) <= size:
        return np.arange(len(weights)), weights
    keys = weights / rng.random(len(weights))
    order = np.argpartition(-keys, size)
    return order[:size], np.maximum(weights[order[:size]], keys[order[size]])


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

    def limit(self) -> int:
        """How many rows to work on."""
        return STREAMING_ROWS

    def forget(self) -> None:
        """Drop any state that is kept between rounds, because the rows in use have changed."""

    def select(self, pool: Pool, n: int) -> Rows:
        size = max(self.limit(), 2 * (len(pool.labeled) + n))
        if self.exact or len(pool.priority) <= size:
            rows = np.arange(len(pool.priority))
        else:
            announce()
            rows = self._rows if self._sample_still_serves(pool, n) else _sample(pool, size)
        if not np.array_equal(rows, self._rows):
            self._rows = rows
            self.forget()
        return rows[self.choose(pool if len(rows) == len(pool.priority) else pool.subset(rows), n)]

    def _sample_still_serves(self, pool: Pool, n: int) -> bool:
        """Rows that got no label stay in the sample, so that they do not undo the work on it."""
        free = np.isin(pool.candidates, self._rows).sum()
        return bool(np.isin(pool.labeled, self._rows).all() and free >= len(pool.labeled) + 2 * n)


def _sample(pool: Pool, size: int) -> Rows:
    """The labelled rows, and the candidates among the first ``size`` usable rows by priority."""
    usable = np.concatenate([pool.candidates, pool.labeled])
    first = np.argpartition(pool.priority[usable], min(size, len(usable) - 1))[:size]
    return np.flatnonzero(np.bincount(np.concatenate([usable[first], pool.labeled])))
