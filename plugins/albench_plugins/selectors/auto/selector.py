"""Weighted variance reduction.

A Gaussian process over the pool says how much one row's label would tell about every other row.
The current model says which rows are in doubt. The next row is the c with the largest

    doubt_c^a · typicality_c^4 · G_cc · Σ_j doubt_j · G_jc² / (1 + G_cc)

where G is the process's covariance given the rows so far. The sum is transductive experimental
design, with each row counted by its doubt. The factors before it favour a row that is itself in
doubt, is not an outlier, and lies far from all labels.
"""

from dataclasses import dataclass

import numpy as np

from albench import Array, Pool, Rows, Selector, track
from albench import numerics as nx
from albench_plugins.geometry import Geometry, cluster_centres
from albench_plugins.selectors import sampling
from albench_plugins.selectors.auto.covariance import covariance
from albench_plugins.selectors.auto.doubt import doubt_of
from albench_plugins.selectors.design import one_by_one
from albench_plugins.selectors.screening import Screening

SAMPLE_ROWS = 1500
"""More candidates are sampled, anew each time that a quarter of so many have been picked."""
KNOWN_ROWS = 1000
"""G is conditioned exactly on at most so many rows: those most in doubt."""
_OWN_DOUBT = 0.3
"""The power of a candidate's own doubt between two classes, where the most doubtful labels are
often coin tosses. It rises towards 1 with the number of classes."""
_TYPICALITY = 4
"""The power of typicality. In many dimensions, a row near no others is mostly noise."""
_ROWS_PER_CLUSTER = (160, 70, 30)
"""The pool is clustered three times, with one cluster for so many rows of a sample. Each sample
holds the five most central rows of every cluster."""
_CLUSTERED_ROWS, _SEARCHED_ROWS = 10_000, 50_000
"""The clusters are found in so many rows, and their most central rows among so many."""


@dataclass(kw_only=True)
class Auto(Selector):
    """Covers the pool at first, then turns to the model's doubts. The default of select.

    >>> import albench
    >>> rows = albench.select([[0], [1], [2], [10], [11], [12]], 2)
    >>> sorted((rows // 3).tolist())  # one from each cluster
    [0, 1]
    """

    exact: bool = False

    sparse = True

    def __post_init__(self) -> None:
        self._screening = Screening()

    def select(self, pool: Pool, n: int) -> Rows:
        if pool.positive is not None:
            return self._screening.select(pool, n)
        if self.exact or len(pool.priority) <= sampling.STREAMING_ROWS:
            return self._choose(pool, doubt_of(pool), n)
        # Finding every row's doubt would take longer than all else. These rows stay the same.
        first = pool.by_priority()[: sampling.STREAMING_ROWS]
        rows = np.unique(np.concatenate([first, pool.answers.rows, pool.pending]))
        if np.isin(rows, pool.candidates).sum() < max(n, len(first) // 2):
            return self._choose(pool, doubt_of(pool), n)
        part = pool.subset(rows)
        return rows[self._choose(part, doubt_of(part), n)]

    def scores(self, pool: Pool) -> Array:
        if pool.positive is not None:
            return self._screening.scores(pool)
        doubt, candidates = doubt_of(pool), pool.candidates
        rows, posterior = self._sample(pool, doubt, candidates[:0])
        gain = _gain(posterior, np.arange(len(rows)))
        if len(rows) < len(candidates):  # the others count as the nearest row that was drawn
            gain = gain[_nearest(pool, candidates, rows)]
        return np.asarray(self._own_worth(pool, doubt)[candidates] * gain)

    @nx.one_blas_thread()
    def _choose(self, pool: Pool, doubt: Array, n: int) -> Rows:
        own, picks = self._own_worth(pool, doubt), np.empty(0, np.intp)
        step = n if self.exact else SAMPLE_ROWS // 4
        for done in track(range(0, n, step), "Sampling"):
            rows, posterior = self._sample(pool, doubt, picks)
            chosen = _greedy(posterior, own[rows], pool.priority[rows], min(step, n - done))
            picks = np.concatenate([picks, rows[chosen]])
        return picks

    def _own_worth(self, pool: Pool, doubt: Array) -> Array:
        """The factors of doubt and typicality, for every row."""
        power = 1 - (1 - _OWN_DOUBT) * 2 / max(len(pool.classes), 2)
        typicality = self._geometry(pool).place(pool.X).typicality
        return np.asarray(doubt**power * typicality**_TYPICALITY)

    def _geometry(self, pool: Pool) -> Geometry:
        return Geometry.of(pool.X, pool.priority, pool.cached, self.exact)

    def _sample(self, pool: Pool, doubt: Array, picked: Rows) -> tuple[Rows, nx.Posterior]:
        """The candidates, or some that are weighted to stand for all; and their posterior."""
        geometry = self._geometry(pool)
        rows = pool.candidates[~np.isin(pool.candidates, picked)]
        known = pool.by_priority(np.concatenate([pool.labeled, pool.pending, picked]))
        weights, surplus = doubt[rows], known[:0]
        if len(rows) > SAMPLE_ROWS and not self.exact:
            sampling.announce()
            rows, weights = _draw(pool, geometry, rows, weights)
        if len(known) > KNOWN_ROWS and not self.exact:
            known, surplus = np.split(known[np.argsort(-doubt[known], kind="stable")], [KNOWN_ROWS])
        points = geometry.place(pool.X)
        posterior = nx.DensePosterior(covariance(geometry, points[rows], points[known]))
        if len(surplus):  # a label that finds no room counts for the nearest row that did
            nearest = _nearest(pool, surplus, np.concatenate([rows, known]))
            posterior.observe_all(np.unique(nearest[nearest < len(rows)]))
        posterior.weigh(weights)
        return rows, posterior


def _gain(posterior: nx.Posterior, rows: Rows) -> Array:
    """The factors that depend on G."""
    return np.asarray(posterior.variance[rows] * posterior.reduction(rows))


def _greedy(posterior: nx.Posterior, own: Array, priority: Rows, n: int) -> Rows:
    def best(rows: Rows) -> int:
        return nx.best_row(rows, own[rows] * _gain(posterior, rows), priority)

    return one_by_one(posterior, best, np.arange(len(own)), n)


def _draw(pool: Pool, geometry: Geometry, rows: Rows, doubt: Array) -> tuple[Rows, Array]:
    """Rows drawn by their doubt, and the most central ones, which make the best first labels."""
    central = np.isin(rows, pool.cached("auto central", lambda: _central_rows(pool, geometry)))
    others = np.flatnonzero(~central)
    drawn, weights = sampling.draw(doubt[others], SAMPLE_ROWS - central.sum(), pool.rng)
    return np.r_[rows[central], rows[others[drawn]]], np.r_[doubt[central], weights]


def _central_rows(pool: Pool, geometry: Geometry) -> Rows:
    """The rows nearest to the centres of a few coarse and of many fine clusters."""
    rows = pool.by_priority()[:_SEARCHED_ROWS]
    Z = geometry.directions(geometry.place(pool.X).features[rows])
    counts = [SAMPLE_ROWS // each or 1 for each in _ROWS_PER_CLUSTER]
    found = nx.in_parallel(lambda count: cluster_centres(Z[:_CLUSTERED_ROWS], count, 8), counts)
    return np.unique(rows[nx.nearest_rows(np.vstack(found), Z, 5)[0]])


def _nearest(pool: Pool, rows: Rows, among: Rows) -> Rows:
    """For each row, the place in ``among`` of the nearest."""
    return nx.nearest_rows(pool.X[rows], pool.X[among], 1)[0][:, 0]
