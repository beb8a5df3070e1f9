"""Exact greedy coverage without a table of all pairs.

A pick c raises row i's coverage only if it is nearer to i than every labelled row is. With l
labels that holds for about one pair in l, whatever the kernel's width, and later labels only
strike pairs out. So the pairs are found once, and serve all later rounds.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from albench import Array, Matrix, Rows, track
from albench import numerics as nx

MAX_PAIRS = 25_000_000


@dataclass(frozen=True)
class NearPairs:
    X: Matrix
    labeled: Rows
    reach: Array
    """Each row's squared distance to the nearest labelled row."""
    squares: Matrix
    """CSR, with zeros stored: entry (c, i) is their squared distance, if within i's reach."""

    def coverage(self, gamma: float, weights: Array) -> "Coverage":
        """Under the kernel ``exp(-gamma · distance²)``, with a weight for each row."""
        table = self.squares
        kernel = _csr_like(table, np.exp(-gamma * table.data), table.indices, table.indptr)
        return Coverage(kernel, np.exp(-gamma * self.reach), weights)


@dataclass(frozen=True)
class Coverage:
    kernel: Matrix
    covered: Array
    weights: Array

    def of(self, rows: Rows) -> "Coverage":
        """The same, but only these rows count."""
        weights = np.zeros_like(self.weights)
        weights[rows] = self.weights[rows]
        return replace(self, weights=weights)

    def picks(self, free: Rows, priority: Rows, n: int) -> Rows:
        """What ``covering.greedy`` gives on the whole table."""
        from albench_plugins.selectors.pair_loops import greedy  # numba is slow to load

        free, table = free[np.argsort(priority[free])], self.kernel
        pairs = table.indptr, table.indices.view(np.uint32), table.data
        return free[greedy(*pairs, self.covered.copy(), self.weights.copy(), free, n, nx.TOLERANCE)]


def near_pairs(X: Matrix, labeled: Rows, earlier: NearPairs | None = None) -> NearPairs | None:
    """None if they are too many. ``earlier`` ones spare the search, if they still hold."""
    n = X.shape[0]
    if not len(labeled):
        return None
    norms = nx.squared_norms(X)
    if earlier and earlier.X is X and np.isin(earlier.labeled, labeled).all():
        new, table = np.setdiff1d(labeled, earlier.labeled), earlier.squares
        reach = np.minimum(earlier.reach, _reach(X, norms, new))
        kept = np.flatnonzero(table.data < reach[table.indices])
        starts = np.searchsorted(kept, table.indptr)
        return NearPairs(
            X, labeled, reach, _csr_like(table, table.data[kept], table.indices[kept], starts)
        )

    reach, sample = _reach(X, norms, labeled), np.arange(0, n, max(1, n // 100))
    if np.mean(nx.squared_distances(X, X[sample], norms) < reach[:, None]) * n * n > MAX_PAIRS:
        return None
    from albench_plugins.selectors.pair_loops import within_reach  # numba is slow to load

    parts = [
        within_reach(nx.inner(X[block], X), norms[block], norms, reach)
        for block in track(nx.blocks(n, n), "Comparing rows")
    ]
    squares, columns, counts = (np.concatenate(each) for each in zip(*parts, strict=True))
    starts = np.cumsum(np.append(0, counts), dtype=np.int32)
    return NearPairs(X, labeled, reach, sparse.csr_array((squares, columns, starts), shape=(n, n)))


def _reach(X: Matrix, norms: Array, labeled: Rows) -> Array:
    nearest = nx.NearestChosen(len(norms), lambda rows: nx.squared_distances(X, X[rows], norms))
    nearest.add(labeled)
    return nearest.distance


def _csr_like(table: Matrix, values: Array, columns: Array, starts: Array) -> Matrix:
    return sparse.csr_array((values, columns, starts.astype(np.int32)), shape=table.shape)
