"""Yehuda, Dekel, Hacohen and Weinshall, "Active Learning Through a Covering Lens", 2022."""

from dataclasses import dataclass

import numpy as np

from albench import Array, Count, Fraction, Matrix, Pool, Positive, Rows, track
from albench import numerics as nx
from albench_plugins.selectors import sampling


@dataclass(kw_only=True)
class ProbCover(sampling.Sampling):
    """Greedy cover of the pool by balls of one radius.

    ``delta`` defaults to the largest radius at which a share ``purity`` of the balls holds rows
    of one k-means cluster only. The paper sets ``clusters`` to the number of classes.
    """

    delta: Positive | None = None
    purity: Fraction = 0.95
    clusters: Count = 10

    def limit(self) -> int:
        return sampling.SPARSE_PAIRS_ROWS

    def forget(self) -> None:
        self._balls: Array | None = None

    def choose(self, pool: Pool, n: int) -> Rows:
        order = pool.by_priority()  # so that a position breaks a tie
        if self._balls is None:
            nx.require_memory(
                len(order) ** 2 / 8, f"Covering {len(order):,} rows", "Leave exact=false."
            )
            self._balls = self._find_balls(pool.X[order], pool.rng)
        balls, place = self._balls, np.argsort(order)
        uncovered = ~np.bitwise_or.reduce(balls[place[pool.labeled]])

        def gain(rows: Rows) -> Array:
            parts = nx.blocks(len(rows), len(uncovered))
            counts = (np.bitwise_count(balls[rows[part]] & uncovered) for part in parts)
            return np.concatenate([each.sum(axis=1) for each in counts])

        best, picks = nx.lazy_greedy(gain, place[pool.candidates], np.arange(len(order))), []
        for _ in track(range(n), "Choosing rows"):
            picks.append(row := next(best))
            uncovered &= ~balls[row]
        return order[picks]

    def _find_balls(self, X: Matrix, rng: np.random.Generator) -> Array:
        n = X.shape[0]
        if self.delta:
            everything = np.ones(n, bool)
            return _balls(X, self.delta**2 * (1 + nx.TOLERANCE), everything[None], everything)
        # A ball is pure until it reaches the nearest row of another cluster.
        cluster, foreign = nx.kmeans(X, self.clusters, rng)[0], np.full(n, np.inf)
        members = np.unique(cluster)[:, None] == cluster
        for own in track(members if len(members) > 1 else [], "Finding the radius"):
            foreign[own] = nx.nearest_rows(X[own], X[~own], 1)[1][:, 0]
        first_too_many = int((1 - self.purity + nx.TOLERANCE) * n)
        reach = np.sort(foreign)[first_too_many] * (1 - nx.TOLERANCE)
        return _balls(X, reach, members, foreign <= reach)


def _balls(X: Matrix, squared_radius: float, clusters: Array, impure: Array) -> Array:
    """For each row, a bit for each row within the radius, in words of 64.

    Only a row whose own ball is ``impure`` can lie in the ball of a row of another cluster.
    """
    n = X.shape[0]
    words = -(-n // 64)
    balls = np.empty((n, words), np.uint64)
    for own in track(clusters, "Finding the balls"):
        rows, columns = np.flatnonzero(own), np.flatnonzero(own | impure)
        near = X[columns]
        for block in track(nx.blocks(len(rows), 4 * len(columns)), "Comparing rows"):
            within = nx.squared_distances(X[rows[block]], near) <= squared_radius
            spread = np.zeros((len(within), 64 * words), bool)
            spread[:, columns if len(columns) < n else slice(n)] = within
            balls[rows[block]] = np.packbits(spread, axis=1).view(np.uint64)
    return balls
