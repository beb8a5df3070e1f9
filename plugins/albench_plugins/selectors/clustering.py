"""Selectors that cluster the pool and take a row from each cluster."""

import heapq
from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from albench import Array, Count, Matrix, Pool, Rows
from albench import numerics as nx
from albench_plugins.selectors import sampling

MAX_CLUSTERS = 500


@dataclass(kw_only=True)
class ByCluster(sampling.Sampling):
    """One cluster for each label, held or wanted. The least labelled, then largest, goes first."""

    @abstractmethod
    def merit(self, members: Matrix, centre: Array) -> Array:
        """How well each member stands for its cluster."""

    def limit(self, labels: int) -> int:
        return max(sampling.PAIRWISE_ROWS, 20 * min(labels, MAX_CLUSTERS))

    def choose(self, pool: Pool, n: int) -> Rows:
        k, rows = min(len(pool.labeled) + n, MAX_CLUSTERS), np.argsort(pool.priority)
        X, labelled, free = (
            pool.X[rows],
            np.isin(rows, pool.labeled),
            np.isin(rows, pool.candidates),
        )
        cluster, centres = nx.kmeans(X, k, pool.rng)

        held, sizes = np.bincount(cluster, labelled), np.bincount(cluster)
        queue = sorted((held[c], -sizes[c], c) for c in np.unique(cluster[free]))
        ranked: dict[int, list[int]] = {}
        picks: list[int] = []
        while len(picks) < n:
            labels, size, c = heapq.heappop(queue)
            if c not in ranked:
                members = np.flatnonzero(cluster == c)
                merit = self.merit(X[members], centres[c])[free[members]]
                choices = rows[members[free[members]]]
                ranked[c] = nx.best_rows(choices, merit, pool.priority, len(choices))[::-1].tolist()
            picks.append(ranked[c].pop())
            if ranked[c]:
                heapq.heappush(queue, (labels + 1, size, c))
        return np.array(picks)


@dataclass(kw_only=True)
class KMeans(ByCluster):
    """The row nearest to each k-means centre."""

    afresh = True

    def merit(self, members: Matrix, centre: Array) -> Array:
        return -nx.squared_distances(members, centre[None])[:, 0]


@dataclass(kw_only=True)
class TypiClust(ByCluster):
    """The densest row of each large cluster that has no label yet.

    Hacohen, Dekel and Weinshall, "Active Learning on a Budget: Opposite Strategies Suit High and
    Low Budgets", 2022.
    """

    neighbors: Count = 20

    def merit(self, members: Matrix, centre: Array) -> Array:
        size = members.shape[0]
        k = min(self.neighbors, size - 1)  # the row itself comes on top, at distance 0
        tables = (nx.squared_distances(members[part], members) for part in nx.blocks(size, size))
        return -np.concatenate(
            [np.sqrt(np.partition(each, k)[:, : k + 1]).sum(axis=1) for each in tables]
        )
