"""Yehuda, Dekel, Hacohen and Weinshall, "Active Learning Through a Covering Lens", 2022."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from albench import Array, Count, Fraction, Matrix, Pool, Positive, Rows, track
from albench import numerics as nx
from albench_plugins.selectors import sampling
from albench_plugins.selectors.covering import first
from albench_plugins.selectors.foreign import nearest_foreign
from albench_plugins.selectors.view import unit_rows

_SHORTLIST = 5
"""For each pick wanted, so many rows are shortlisted by greed and as many by their gain."""


@dataclass(kw_only=True)
class ProbCover(sampling.Sampling):
    """Greedy cover of the pool by balls of one radius.

    Rows have unit length. ``delta`` defaults to the largest radius at which a share ``purity``
    of the balls holds rows of one k-means cluster only. As in the paper, ``clusters`` defaults to
    the number of classes. Where that is not known, it is 10 or the classes seen, if more.
    """

    delta: Positive | None = None
    purity: Fraction = 0.95
    clusters: Count | None = None
    normalize: bool = True

    def forget(self) -> None:
        self._cover: _Cover | None = None

    def choose(self, pool: Pool, n: int) -> Rows:
        order = pool.by_priority()  # so that a position breaks a tie
        cover = self._cover = self._cover or self._find_balls(pool, order)
        place = np.argsort(order)
        chosen, free = place[pool.labeled], place[pool.candidates]
        if cover.targets == len(order):
            return order[first(_greedy(cover.balls, _uncovered(cover.balls[chosen]), free), n)]
        for count in sampling.instalments(n):
            chosen = np.append(chosen, picks := cover.by_shortlist(chosen, free, count))
            free = free[~np.isin(free, picks)]
        return order[chosen[-n:]]

    def _find_balls(self, pool: Pool, order: Rows) -> "_Cover":
        X = (unit_rows(pool) if self.normalize else pool.X)[order]
        n = targets = X.shape[0]
        if n > 2 * sampling.SPARSE_PAIRS_ROWS and not self.exact:  # else a sample saves nothing
            targets = sampling.SPARSE_PAIRS_ROWS
            sampling.announce_shortlists()
        nx.require_memory(n * targets / 8, f"Covering {targets:,} rows", "Leave exact=false.")
        if self.delta:
            reach = self.delta**2 * (1 + nx.TOLERANCE)
            return _Cover(X, reach, targets, _balls(X, X[:targets], reach))

        # A ball is pure until it reaches the nearest row of another cluster.
        count = self.clusters or pool.n_classes or max(10, len(pool.classes))
        cluster = nx.kmeans(X, count, pool.rng)[0]
        first_too_many = int((1 - self.purity + nx.TOLERANCE) * targets)
        foreign = nearest_foreign(X, cluster, targets, first_too_many + 1)
        reach = np.sort(foreign[:targets])[first_too_many] * (1 - nx.TOLERANCE)

        # Only impure balls reach across clusters, and then only to each other's centres.
        balls, impure = np.zeros((n, _words(targets)), np.uint64), np.flatnonzero(foreign <= reach)
        groups = [impure, *(np.flatnonzero(cluster == each) for each in np.unique(cluster))]
        sample = X[:targets]
        for rows in track(groups, "Finding the balls"):
            balls[rows] |= _balls(X[rows], sample, reach, rows[rows < targets])
        return _Cover(X, reach, targets, balls)


@dataclass
class _Cover:
    """Each row's ball among the first rows, the ``targets``; in a large pool these are a sample."""

    X: Matrix
    squared_radius: float
    targets: int
    balls: Array

    def __post_init__(self) -> None:
        self._counted = np.zeros(len(self.balls), bool)
        self._left = np.full(_words(len(self.balls)), ~np.uint64(0))
        """The rows of the whole pool that no ball around a counted row holds."""

    def by_shortlist(self, chosen: Rows, free: Rows, n: int) -> Rows:
        """The sample names promising rows, and their balls in the whole pool decide."""
        uncovered, size = _uncovered(self.balls[chosen]), min(_SHORTLIST * n, len(free))
        promising = free[np.argsort(-_gains(self.balls, uncovered, free), kind="stable")[:size]]
        rows = np.union1d(promising, first(_greedy(self.balls, uncovered, free), size))
        new = chosen[~self._counted[chosen]]
        self._counted[new] = True
        for block in nx.blocks(len(new), len(self._left)):
            self._left &= _uncovered(self._whole_balls(new[block]))
        picks = _greedy(self._whole_balls(rows), self._left.copy(), np.arange(len(rows)))
        return np.asarray(rows[first(picks, n)])

    def _whole_balls(self, rows: Rows) -> Array:
        return _balls(self.X[rows], self.X, self.squared_radius)


def _balls(
    centres: Matrix, rows: Matrix, squared_radius: float, only: Rows | slice | None = None
) -> Array:
    """For each centre, a bit for each row within the radius. ``only`` some rows are tested."""
    only = slice(rows.shape[0]) if only is None else only
    balls, tested = np.empty((centres.shape[0], _words(rows.shape[0])), np.uint64), rows[only]
    norms = nx.squared_norms(tested)

    def fill(block: slice) -> None:
        # ‖c - r‖² ≤ δ² is c·r - ‖r‖²/2 ≥ (‖c‖² - δ²)/2
        table = nx.inner(part := centres[block], tested)
        table -= (1 - 1e-13) * norms / 2
        within = np.zeros((len(table), 64 * balls.shape[1]), bool)
        within[:, only] = table >= (nx.squared_norms(part)[:, None] - squared_radius) / 2
        balls[block] = np.packbits(within, axis=1).view(np.uint64)

    nx.in_parallel(
        fill, nx.blocks(len(balls), max(8 * len(norms), rows.shape[0] // 8)), "Comparing rows"
    )
    return balls


def _words(bits: int) -> int:
    return -(-bits // 64)


def _uncovered(balls: Array) -> Array:
    return np.asarray(~np.bitwise_or.reduce(balls))


def _gains(balls: Array, uncovered: Array, rows: Rows) -> Array:
    parts = (balls[rows[part]] & uncovered for part in nx.blocks(len(rows), 32 * len(uncovered)))
    return np.concatenate([np.bitwise_count(each).sum(axis=1, dtype=int) for each in parts])


def _greedy(balls: Array, uncovered: Array, free: Rows) -> Iterator[int]:
    for row in nx.lazy_greedy(partial(_gains, balls, uncovered), free, np.arange(len(balls))):
        yield row
        uncovered &= ~balls[row]
