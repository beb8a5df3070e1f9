"""Methods that compare every row with every other work on a random sample of a large pool."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from albench import Pool, Rows, Selector, note, track
from albench import numerics as nx

SAMPLE_ROWS = 4000
PICKS_PER_SAMPLE = 400
SAMPLED = "works on a random sample of this large pool (exact=true takes every row)"


def sample_rows(pool: Pool, candidates: Rows, exact: bool, at_least: int = 0) -> Rows:
    """The whole pool, or else a sample of the candidates; in order of priority."""
    size = max(SAMPLE_ROWS, at_least)
    if exact or pool.X.shape[0] <= size:
        return np.argsort(pool.priority)
    note(SAMPLED)
    rows = pool.rng.choice(candidates, min(size, len(candidates)), replace=False)
    return rows[np.argsort(pool.priority[rows])]


@dataclass(kw_only=True)
class Pairwise(Selector):
    """A greedy method with a table of all pairs. A large pool is sampled anew now and then."""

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
        self._rows = sample_rows(pool, candidates, self.exact)
        size = len(self._rows)
        nx.require_memory(
            24 * size**2, f"A table of all pairs of {size:,} rows", "Leave exact=false."
        )
        self._picks_left = size if size == pool.X.shape[0] else PICKS_PER_SAMPLE
        self.prepare(pool, self._rows)
