"""Greedy coverage: take the c with the largest ``Σ_i weight_i · max(k(i, c) - covered_i, 0)``.

``covered_i`` is row i's similarity k to the most similar row that is labelled or picked.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from albench import Array, Matrix, Rows, track
from albench import numerics as nx
from albench_plugins.selectors import sampling
from albench_plugins.selectors.view import View

_SAMPLE_ROWS = (2000, 6000, 20_000)
"""The size of the sample on which each shortlist in turn is scored."""
_ROUGH_PICKS = 3
"""For each pick wanted, a sample gives so many rough picks."""
_ROWS_PER_ROUGH_PICK = 4
"""The next shortlist holds each rough pick, and so many rows near it."""


def coverage(X: Matrix, kernel: nx.Kernel, chosen: Rows) -> Array:
    covered = np.zeros(X.shape[0], X.dtype)
    for block in nx.blocks(len(chosen), len(covered)):
        np.maximum(covered, kernel(X[chosen[block]], X).max(axis=0), out=covered)
    return covered


def greedy(
    table: Array, covered: Array, weights: Array, free: Rows, priority: Rows
) -> Iterator[int]:
    """Yield the ``free`` rows of a table of k, best first; it has a column for each i."""

    def gain(rows: Rows) -> Array:
        gains = np.empty(len(rows))
        for block in nx.blocks(len(rows), 32 * len(covered)):
            part = table[rows[block]]
            np.maximum(part, covered, out=part)  # several times faster than comparing with 0
            part -= covered
            gains[block] = part @ weights
        return gains

    for row in nx.lazy_greedy(gain, free, priority):
        yield row
        covered = np.maximum(covered, table[row])


def first(picks: Iterator[int], n: int) -> Rows:
    """The first ``n`` picks, with progress."""
    return np.array([next(picks) for _ in track(range(n), "Choosing rows")])


@dataclass
class Shortlisting:
    """Coverage of a pool that is too large for a table of all pairs.

    A random sample would miss the most typical rows. So its picks only point the way: the rows
    nearest to the centre of what each one covers make the next shortlist, from the whole pool.
    """

    view: View
    gamma: float
    weights: Array

    def __post_init__(self) -> None:
        self.X, self.kernel = self.view.X, nx.Kernel("rbf", self.gamma)
        if self.gamma * nx.squared_norms(self.X).max() < 1e3:
            self.X = self.X.astype(np.float32)  # twice as fast, and enough for so wide a kernel
        self.weights = np.maximum(self.weights, 1e-9).astype(self.X.dtype)

    def choose(self, n: int) -> Rows:
        sampling.announce_shortlists()
        covered, new = np.zeros_like(self.weights), self.view.labeled
        picks, free = np.empty(0, np.intp), self.view.candidates
        for count in sampling.instalments(n):
            covered = np.maximum(covered, coverage(self.X, self.kernel, new))
            rows = free[sampling.draw(self.weights[free], _SAMPLE_ROWS[0], self.view.rng)[0]]
            for size in _SAMPLE_ROWS[:-1]:
                rough = self._best(rows, covered, size, min(_ROUGH_PICKS * count, len(rows)))
                rows = self._around(rough, covered, free)
            new = self._best(rows, covered, _SAMPLE_ROWS[-1], count)
            picks, free = np.append(picks, new), free[~np.isin(free, new)]
        return picks

    def _best(self, rows: Rows, covered: Array, size: int, n: int) -> Rows:
        """Each shortlisted row counts for itself, and a sample stands for all the others."""
        others = np.delete(np.arange(len(covered)), rows)
        drawn, weights = sampling.draw(self.weights[others], size, self.view.rng)
        sample = np.append(rows, others[drawn])
        weights = np.append(self.weights[rows], weights).astype(self.X.dtype)
        table = self.kernel(self.X[rows], self.X[sample])
        places = np.arange(len(rows))
        picks = greedy(table, covered[sample], weights, places, self.view.priority[rows])
        return np.asarray(rows[first(picks, n)])

    def _around(self, rows: Rows, covered: Array, free: Rows) -> Rows:
        """These rows, and the free rows nearest to the centre of what each one covers."""
        shares = self.kernel(self.X[rows], self.X)
        shares *= (shares >= shares.max(axis=0)) & (shares > covered)
        shares *= self.weights
        centres = shares @ self.X / np.maximum(shares.sum(axis=1, keepdims=True), 1e-30)
        near = nx.nearest_rows(centres, self.X[free], min(_ROWS_PER_ROUGH_PICK, len(free)))[0]
        return np.union1d(rows, free[near])
