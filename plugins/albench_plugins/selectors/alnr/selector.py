"""Hu, Zhang, Jin, Cai and He, "Active Learning via Neighborhood Reconstruction", 2013."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from albench import Array, Count, NonNegative, Pool, Rows
from albench import numerics as nx
from albench_plugins.selectors import sampling
from albench_plugins.selectors.alnr import geometry

if TYPE_CHECKING:
    from albench_plugins.selectors.alnr.solver import Reconstruction

_PATH_STEP = 0.8
_PATH_TOLERANCE = 1e-4
_TOLERANCE = 1e-7


@dataclass(kw_only=True)
class ALNR(sampling.Sampling):
    """The rows from which all others are best reconstructed locally.

    It solves equation 4 and ranks rows by their largest weight. ``mu`` prices distance; by
    default it is 0.8 over the median distance to the last of the ``neighbors``. ``lam`` prices
    each row in use; by default it falls until 1.5 times the rows wanted are in use.
    ``alnr[mu=1,lam=0.5,clusters=15,lift=0]`` is the paper's setting, on the rows as given.
    """

    mu: NonNegative | None = None
    lam: NonNegative | None = None
    clusters: Count | None = None
    lift: NonNegative = 8.0
    neighbors: Count = 5
    distance: Literal["geodesic", "euclidean"] = "geodesic"

    afresh = True

    def limit(self) -> int:
        return sampling.SPARSE_PAIRS_ROWS

    def forget(self) -> None:
        self._path: _Path | None = None

    def choose(self, pool: Pool, n: int) -> Rows:
        # A larger budget lies further along the same path.
        if self._path is None or not self._path.leads_to(pool, n):
            rows = self._distinct_rows(pool)
            self._path = _Path(pool, rows, self._problem(pool, rows))
        path = self._path
        if self.lam is None:
            path.lower_until(1.5 * n)
        else:
            path.solve(self.lam, _TOLERANCE)
        picks = path.ranking(n)
        copies = pool.candidates[~np.isin(pool.candidates, picks)]
        return np.concatenate([picks, pool.by_priority(copies)])[:n]

    def _distinct_rows(self, pool: Pool) -> Rows:
        """One of each set of equal rows: a labelled one if possible, else a candidate."""
        rows = np.concatenate([pool.labeled, pool.by_priority(pool.candidates), pool.by_priority()])
        groups = pool.cached("duplicate groups", lambda: nx.duplicate_groups(pool.X))
        return pool.by_priority(rows[np.unique(groups[rows], return_index=True)[1]])

    def _problem(self, pool: Pool, rows: Rows) -> "Reconstruction":
        from albench_plugins.selectors.alnr.solver import Reconstruction  # numba is slow to load

        X = nx.dense_features(pool.X[rows], pool.rng, self.exact)
        X = nx.lifted(X, self.lift) if self.lift else X  # makes reconstructions nearly affine
        neighbors, lengths = nx.nearest_neighbors(
            X, self.neighbors, pool.priority[rows], self.exact
        )
        graph = geometry.weighted_graph(neighbors, lengths)
        size = nx.squared_norms(X)
        mu = self.mu
        if mu is None:
            mu = 0.8 * size.mean() / (np.median(lengths.max(axis=1, initial=0)) or 1)

        # No residual is longer than its row, so a weight over a greater distance never pays.
        reach = 2 * size.max() / mu if mu else np.inf
        measure = (
            geometry.geodesic(graph, reach)
            if self.distance == "geodesic"
            else geometry.euclidean(X)
        )
        cluster = (
            geometry.spectral_clusters(graph, self.clusters, pool.rng) if self.clusters else None
        )
        cost = geometry.pairs_in_reach(measure, len(X), reach, cluster, self.exact)
        cost.data *= mu
        return Reconstruction(X, cost)


class _Path:
    """Solutions for falling λ. Labelled rows are free to use, and skipped ones barred."""

    def __init__(self, pool: Pool, rows: Rows, problem: "Reconstruction") -> None:
        self._pool, self._rows, self._problem = pool, rows, problem
        self._free = np.isin(rows, pool.candidates)
        self._fixed = np.where(np.isin(rows, pool.labeled), 0, np.inf)
        self._wanted, self._solved = 0, np.inf
        problem.solve(self._fixed, _PATH_TOLERANCE)
        self._pressure: Array = np.zeros(len(rows))
        """Each row's pressure (see ``sweeps``) before the last solution. It breaks ties."""
        self._lam = problem.largest_pressure(self._free)
        self._floor = 1e-5 * self._lam

    def leads_to(self, pool: Pool, n: int) -> bool:
        """Whether this request lies further along the path."""
        same_start = np.array_equal(pool.candidates, self._pool.candidates)
        same_start = same_start and np.array_equal(pool.labeled, self._pool.labeled)
        return same_start and n >= self._wanted

    def solve(self, lam: float, tolerance: float) -> None:
        if lam != self._solved:
            prices, self._solved = np.where(self._free, lam, self._fixed), lam
            self._pressure = self._problem.pressure(prices)
            self._problem.solve(prices, tolerance)

    def lower_until(self, used: float) -> None:
        used = min(used, self._free.sum())
        while (
            np.count_nonzero(self._problem.importance()[self._free]) < used
            and self._lam > self._floor
        ):
            self._lam *= _PATH_STEP
            self.solve(self._lam, _PATH_TOLERANCE)

    def ranking(self, n: int) -> Rows:
        """By sup-norm; ties, as among rows that serve only themselves, by order of entry."""
        self._wanted = n
        rows, importance = self._rows[self._free], self._problem.importance()[self._free]
        if not len(rows):
            return rows
        count, entry = min(n, len(rows)), self._pressure[self._free]
        if np.count_nonzero(importance) < count:
            entry = np.where(importance > 0, entry, self._problem.pressure()[self._free])
        return nx.best_rows(
            rows, importance, self._pool.priority, count, then=entry, tolerance=1e-6
        )
