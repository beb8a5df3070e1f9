"""Yehuda, Dekel, Hacohen and Weinshall, "Active Learning Through a Covering Lens", 2022."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from albench import Array, Count, Fraction, Pool, Positive, Rows
from albench import numerics as nx
from albench_plugins.selectors.pairwise import Pairwise


@dataclass(kw_only=True)
class ProbCover(Pairwise):
    """Greedy cover of the pool by balls of one radius.

    ``delta`` defaults to the largest radius at which a share ``purity`` of the balls holds rows
    of one k-means cluster only. The paper sets ``clusters`` to the number of classes.
    """

    delta: Positive | None = None
    purity: Fraction = 0.95
    clusters: Count = 10

    def prepare(self, pool: Pool, rows: Rows) -> None:
        X = pool.X[rows]
        squares = nx.squared_distances(X, X)
        if self.delta:
            self._reach = self.delta**2 * (1 + nx.TOLERANCE)
        else:
            # A ball is pure until it reaches the nearest row of another cluster.
            cluster = nx.kmeans(X, self.clusters, pool.rng)[0]
            foreign = np.full(len(rows), np.inf)
            for own in np.unique(cluster)[:, None] == cluster:
                np.minimum(foreign, squares[own].min(axis=0), out=foreign, where=~own)
            first_too_many = int((1 - self.purity + nx.TOLERANCE) * len(rows))
            self._reach = np.sort(foreign)[first_too_many] * (1 - nx.TOLERANCE)
        self._balls = np.packbits(squares <= self._reach, axis=1)

    def picks(self, pool: Pool, rows: Rows, chosen: Rows, free: Rows) -> Iterator[int]:
        X = pool.X[rows]
        uncovered = np.ones(len(rows), bool)
        for block in nx.blocks(len(chosen), len(rows)):
            uncovered &= nx.squared_distances(pool.X[chosen[block]], X).min(axis=0) > self._reach

        bits = np.packbits(uncovered)

        def gain(some: Rows) -> Array:
            return np.asarray(np.bitwise_count(self._balls[some] & bits).sum(axis=1))

        for row in nx.lazy_greedy(gain, free, np.arange(len(rows))):
            yield row
            bits &= ~self._balls[row]
