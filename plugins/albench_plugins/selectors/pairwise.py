"""Greedy methods that keep a table of all pairs of rows."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from albench import Pool, Rows, Selector, track
from albench import numerics as nx
from albench_plugins.selectors import sampling


@dataclass(kw_only=True)
class Pairwise(Selector):
    """A large pool is sampled, and sampled anew whenever many rows have been taken."""

    exact: bool = False

    sparse = True

    def __post_init__(self) -> None:
        self._rows: Rows = np.empty(0, np.intp)
        self._picks_left = 0

    @abstractmethod
    def prepare(self, pool: Pool, rows: Rows) -> None:
        """Build what depends only on the rows in use."""

    @abstractmethod
    def picks(self, pool: Pool, rows: Rows, chosen: Rows, free: Rows) -> Iterator[int]:
        """Yield members of ``free``, which are positions in ``rows``, best first.

        ``chosen`` are the pool rows that are labelled or picked already.
        """

    def select(self, pool: Pool, n: int) -> Rows:
        picked = np.empty(0, np.intp)
        while len(picked) < n:
            candidates = pool.candidates[~np.isin(pool.candidates, picked)]
            if not (self._picks_left and np.isin(self._rows, candidates).any()):
                self._resample(pool, candidates)
            free = np.flatnonzero(np.isin(self._rows, candidates))
            count = min(n - len(picked), len(free), self._picks_left)
            picks = self.picks(pool, self._rows, np.concatenate([pool.labeled, picked]), free)
            steps = zip(track(range(count), "Choosing rows"), islice(picks, count), strict=True)
            picked = np.concatenate([picked, self._rows[[place for _, place in steps]]])
            self._picks_left -= count
        return picked

    def _resample(self, pool: Pool, candidates: Rows) -> None:
        rows = np.arange(len(pool.priority))
        if not self.exact and len(rows) > sampling.PAIRWISE_ROWS:
            sampling.announce()
            rows = pool.rng.permutation(candidates)[: sampling.PAIRWISE_ROWS]
        self._rows = rows[np.argsort(pool.priority[rows])]  # so that a position breaks a tie
        size = len(self._rows)
        nx.require_memory(
            24 * size**2, f"A table of all pairs of {size:,} rows", "Leave exact=false."
        )
        self._picks_left = size if size == pool.X.shape[0] else sampling.PICKS_PER_SAMPLE
        self.prepare(pool, self._rows)
