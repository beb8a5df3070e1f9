"""Selectors that cluster the pool and take a row from each cluster."""

import heapq
from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from albench import Array, Count, Matrix, Pool, Rows, note
from albench import numerics as nx
from albench_plugins.selectors import sampling

MAX_CLUSTERS = 500
_STEPS = 10
_SHORTLIST = 256
"""In a large pool, k-means stops after so many steps, and so many rows near a centre compete."""


@dataclass(kw_only=True)
class ByCluster(sampling.Sampling):
    """One cluster for each label, held or wanted. The least labelled, then largest, goes first."""

    @abstractmethod
    def merit(self, rows: Matrix, members: Matrix, centre: Array) -> Array:
        """How well each of some members stands for their cluster."""

    def choose(self, pool: Pool, n: int) -> Rows:
        k, order = min(len(pool.labeled) + n, MAX_CLUSTERS), pool.by_priority()
        if not sampling.all_pairs(pool, self.exact):
            note(f"stops k-means after {_STEPS} steps on this large pool (exact=true converges)")
            cluster, centres = nx.kmeans(pool.X[order], k, pool.rng, steps=_STEPS)
        else:
            cluster, centres = nx.kmeans(pool.X[order], k, pool.rng)
        cluster = cluster[np.argsort(order)]
        free = np.isin(np.arange(len(cluster)), pool.candidates)
        sizes = np.bincount(cluster)
        held = np.bincount(cluster[pool.labeled], minlength=len(sizes))
        queue = sorted((held[c], -sizes[c], c) for c in np.unique(cluster[free]))
        ranked: dict[int, list[int]] = {}
        picks: list[int] = []
        while len(picks) < n:
            labels, size, c = heapq.heappop(queue)
            if not ranked.get(c):
                ranked[c] = self._ranking(pool, np.flatnonzero(cluster == c), free, centres[c])
            picks.append(ranked[c].pop())
            free[picks[-1]] = False
            if ranked[c] or free[cluster == c].any():
                heapq.heappush(queue, (labels + 1, size, c))
        return np.array(picks)

    def _ranking(self, pool: Pool, members: Rows, free: Array, centre: Array) -> list[int]:
        """Free members, the best last."""
        rows = members[free[members]]
        if len(rows) > _SHORTLIST and not sampling.all_pairs(pool, self.exact):
            rows = nx.best_rows(rows, _centrality(pool.X[rows], centre), pool.priority, _SHORTLIST)
        merit = self.merit(pool.X[rows], pool.X[members], centre)
        return list(nx.best_rows(rows, merit, pool.priority, len(rows))[::-1])


@dataclass(kw_only=True)
class KMeans(ByCluster):
    """The row nearest to each k-means centre."""

    afresh = True

    def merit(self, rows: Matrix, members: Matrix, centre: Array) -> Array:
        return _centrality(rows, centre)


@dataclass(kw_only=True)
class TypiClust(ByCluster):
    """The densest row of each large cluster that has no label yet.

    Hacohen, Dekel and Weinshall, "Active Learning on a Budget: Opposite Strategies Suit High and
    Low Budgets", 2022.
    """

    neighbors: Count = 20

    def merit(self, rows: Matrix, members: Matrix, centre: Array) -> Array:
        size = members.shape[0]
        k = min(self.neighbors, size - 1)  # the row itself comes on top, at distance 0
        parts = nx.blocks(rows.shape[0], size)
        tables = (nx.squared_distances(rows[part], members) for part in parts)
        return -np.concatenate(
            [np.sqrt(np.partition(each, k)[:, : k + 1]).sum(axis=1) for each in tables]
        )


def _centrality(rows: Matrix, centre: Array) -> Array:
    return -nx.squared_distances(rows, centre[None])[:, 0]
