"""Yehuda, Dekel, Hacohen and Weinshall, "Active Learning Through a Covering Lens", 2022."""

from dataclasses import dataclass

import numpy as np

from albench import Array, Count, Fraction, Matrix, Pool, Positive, Rows, note, track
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

    def forget(self) -> None:
        self._balls: Array | None = None

    def choose(self, pool: Pool, n: int) -> Rows:
        order = pool.by_priority()  # so that a position breaks a tie
        if self._balls is None:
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
        """Any row may be picked, but in a large pool only the first are targets to cover."""
        n = targets = X.shape[0]
        if n > sampling.SPARSE_PAIRS_ROWS and not self.exact:
            targets = sampling.SPARSE_PAIRS_ROWS
            note(f"covers {targets:,} rows of this large pool (exact=true covers all)")
        nx.require_memory(n * targets / 8, f"Covering {targets:,} rows", "Leave exact=false.")
        if self.delta:
            whole, reach = np.ones((1, n), bool), self.delta**2 * (1 + nx.TOLERANCE)
            return _balls(X, reach, whole, np.ones(targets, bool))
        # A ball is pure until it reaches the nearest row of another cluster.
        cluster, foreign = nx.kmeans(X, self.clusters, rng)[0], np.full(targets, np.inf)
        members = np.unique(cluster)[:, None] == cluster
        for own in track(members if len(members) > 1 else [], "Finding the radius"):
            if len(rows := np.flatnonzero(own[:targets])):
                foreign[rows] = nx.nearest_rows(X[rows], X[~own], 1)[1][:, 0]
        first_too_many = int((1 - self.purity + nx.TOLERANCE) * targets)
        reach = np.sort(foreign)[first_too_many] * (1 - nx.TOLERANCE)
        return _balls(X, reach, members, foreign <= reach)


def _balls(X: Matrix, squared_radius: float, clusters: Array, impure: Array) -> Array:
    """For each row, a bit for each target within the radius, in words of 64.

    Only a target whose own ball is ``impure`` can lie in the ball of a row of another cluster.
    """
    targets = len(impure)
    words = -(-targets // 64)
    balls = np.empty((X.shape[0], words), np.uint64)
    for own in track(clusters, "Finding the balls"):
        rows, columns = np.flatnonzero(own), np.flatnonzero(own[:targets] | impure)
        near = X[columns]
        for block in track(nx.blocks(len(rows), targets), "Comparing rows"):
            within = nx.squared_distances(X[rows[block]], near) <= squared_radius
            spread = np.zeros((len(within), 64 * words), bool)
            spread[:, columns if len(columns) < targets else slice(targets)] = within
            balls[rows[block]] = np.packbits(spread, axis=1).view(np.uint64)
    return balls
