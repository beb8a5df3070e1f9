"""What ``auto`` does under the goal ``find``: read next what is most like the positives so far.

Each view of the pool, its terms or its features, gives a kernel, which is centred on the pool's
mean row. So the unread rows serve as presumed negatives. Kernel ridge regression spreads the
positive and the negative labels over the pool, and a row's score is the first less the second.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

import albench
from albench import Array, Matrix, Pool, Rows, Selector
from albench import numerics as nx

_LOT = 128
"""So many labels are fitted together, each lot to what the earlier ones left unexplained."""
_ALL_LABELS_UP_TO = 500
"""After so many labels of a class, the model takes an ever smaller share of its further ones."""
_LANDMARKS = 256
_DRAWN_PER_PICK = 10
"""Until a positive is known, each pick is the best of so many random rows."""


@dataclass(frozen=True)
class Weights:
    """How far a view's model trusts each class."""

    positive_ridge: float
    negative_ridge: float
    push: float
    """All negatives together push with about this share of the positives' pull."""
    typicality: float
    """Until a positive is known, the pool's mean row pulls this hard in its place."""


_ON_TERMS = Weights(positive_ridge=1, negative_ridge=40, push=0.35, typicality=0.2)
_ON_FEATURES = Weights(positive_ridge=0.3, negative_ridge=10, push=0.7, typicality=0)


class Screening(Selector):
    """Its picks depend on the log alone. What it keeps between rounds only saves time."""

    def __init__(self) -> None:
        self._X: Matrix = None
        self._rankers: list[Ranker] = []

    def select(self, pool: Pool, n: int) -> Rows:
        scores = self._log_odds(pool)
        if (pool.labels == pool.positive).any():
            return nx.best_rows(pool.candidates, scores[pool.candidates], pool.priority, n)
        drawn = min(_DRAWN_PER_PICK, len(pool.candidates) // n)
        groups = pool.rng.choice(len(pool.candidates), (n, drawn), replace=False)
        groups = pool.by_priority(pool.candidates)[groups]
        return np.array([nx.best_row(rows, scores[rows], pool.priority) for rows in groups])

    def scores(self, pool: Pool) -> Array:
        """Roughly in proportion to each candidate's chance of being positive."""
        return np.asarray(special.softmax(self._log_odds(pool)[pool.candidates]))

    def _log_odds(self, pool: Pool) -> Array:
        """Of every row, up to a constant and in standard deviations."""
        if pool.X is not self._X:
            self._X, self._rankers = pool.X, _rankers(pool)
        rows, hits = _examples(pool)
        fits = [ranker.fit(rows, hits) for ranker in self._rankers]
        share = _share_of_features(fits[0][1], fits[-1][1], hits)
        return (1 - share) * _standardised(fits[0][0]) + share * _standardised(fits[-1][0])


def _examples(pool: Pool) -> tuple[Rows, Array]:
    """The rows to learn from, round by round, and which of them are positive.

    Nothing was found where the annotator abstained, so such a row counts as a negative.
    """
    rows, first = np.unique(pool.answers.rows, return_index=True)
    rows = rows[np.argsort(pool.answers.rounds[first] * len(pool.priority) + pool.priority[rows])]
    is_positive = np.zeros(len(pool.priority), bool)
    is_positive[pool.labeled] = pool.labels == pool.positive
    hits = is_positive[rows]
    place = np.where(hits, np.cumsum(hits), np.cumsum(~hits))
    kept = place % np.ceil(place / _ALL_LABELS_UP_TO) == 0
    return rows[kept], hits[kept]


def _share_of_features(by_terms: Array, by_features: Array, hits: Array) -> float:
    """Terms decide, unless the features clearly tell the labelled rows apart better.

    They do when it is the other columns of a table that matter, and not its text.
    """
    positives = np.count_nonzero(hits)
    if not 0 < positives < len(hits):
        return 0.0
    lead = _standardised(by_features) - _standardised(by_terms)
    evidence = np.sqrt((positives - 1) * (len(hits) - positives - 1) / len(hits))
    return float(special.expit(2 * evidence * (lead[hits].mean() - lead[~hits].mean()) - 3))


def _standardised(scores: Array) -> Array:
    centred = scores - scores.mean()
    return np.asarray(centred / max(np.sqrt(centred @ centred / len(scores)), 1e-9))


class Ranker:
    """Kernel ridge regression with class weights. Time and memory for a label are linear in n.

    ``similarity(rows)`` is the kernel between those rows and all rows, and ``typical`` is each
    row's similarity to the mean row, whose similarity to itself is ``centre``.
    """

    def __init__(
        self, similarity: Callable[[Rows], Array], typical: Array, centre: float, weights: Weights
    ) -> None:
        self._similarity, self._typical, self._centre = similarity, typical, centre
        self._weights = weights
        self._kernel = np.empty((_LOT, len(typical)))  # from the open lot to every row
        self._forget()

    def fit(self, rows: Rows, hits: Array) -> tuple[Array, Array]:
        """The score of every row, and of each of ``rows`` with its own label left out.

        If the last call's labels are the first of these, only the others cost time.
        """
        seen = len(self._rows)
        if not (
            np.array_equal(rows[:seen], self._rows) and np.array_equal(hits[:seen], self._hits)
        ):
            self._forget()
        starts = range(len(self._rows) // _LOT * _LOT, len(rows), _LOT)
        for start in albench.track(starts, "Learning the labels") if len(starts) > 2 else starts:
            self._learn(rows[: start + _LOT], hits[: start + _LOT], start)

        weights, positives = self._weights, int(hits.sum())
        if not positives:
            return weights.typicality * self._typical - self._spread[1], -self._left_out[:, 1]
        balance = positives / max(1, len(hits) - positives)
        push = weights.push * balance * weights.negative_ridge / (1 + weights.positive_ridge)
        return self._spread[0] - push * self._spread[1], self._left_out @ [1, -push]

    def _forget(self) -> None:
        self._rows, self._hits = np.empty(0, np.intp), np.empty(0, bool)
        # The fits to the indicators of the positives and of the negatives: now, and when the
        # last lot was closed.
        self._spread = self._closed = np.zeros((2, len(self._typical)))
        self._left_out = np.empty((0, 2))

    def _learn(self, rows: Rows, hits: Array, start: int) -> None:
        """Fit the lot that runs from ``start`` to the end of these labels."""
        new, kernel = rows[len(self._rows) :], self._kernel[: len(rows) - start]
        block = kernel[len(kernel) - len(new) :]
        for part in nx.blocks(len(new), len(self._typical)):
            np.subtract(self._similarity(new[part]), self._typical, out=block[part])
        block -= self._typical[new, None] - self._centre

        lot, positive = rows[start:], hits[start:]
        ridge = np.where(positive, self._weights.positive_ridge, self._weights.negative_ridge)
        root = nx.inverse_root(kernel[:, lot] + np.diag(ridge))
        targets = np.column_stack([positive, ~positive])
        duals = root.T @ (root @ (targets - self._closed[:, lot].T))
        left_out = targets - duals / nx.squared_norms(root.T)[:, None]

        self._rows, self._hits = rows, hits
        self._left_out = np.concatenate([self._left_out[:start], left_out])
        self._spread = self._closed + duals.T @ kernel
        if len(lot) == _LOT:
            self._closed = self._spread


def _rankers(pool: Pool) -> list[Ranker]:
    """One on the terms if there is text, and then one on the features."""
    terms = [] if (weights := pool.terms()) is None else [_on_terms(weights)]
    return [
        *terms,
        _on_terms(nx.unit_rows(pool.X)) if sparse.issparse(pool.X) else _on_features(pool),
    ]


def _on_terms(terms: Matrix) -> Ranker:
    """A linear kernel on sparse rows of unit length."""
    by_term, mean = terms.tocsc(), terms.mean(axis=0)

    def similarity(rows: Rows) -> Array:
        spans = map(slice, terms.indptr[rows], terms.indptr[rows + 1])
        return np.array([by_term[:, terms.indices[span]] @ terms.data[span] for span in spans])

    return Ranker(similarity, terms @ mean, mean @ mean, _ON_TERMS)


def _on_features(pool: Pool) -> Ranker:
    """The kernel exp(-distance / 2), on the features beside their ranks, which tame long tails."""
    X = pool.cached("screening features", lambda: _with_ranks(pool.X))
    norms = nx.squared_norms(X)

    def similarity(rows: Rows) -> Array:
        table = np.sqrt(nx.squared_distances(X, X[rows], norms))
        table *= -0.5
        return np.asarray(np.exp(table, out=table).T)

    landmarks = pool.by_priority()[:_LANDMARKS]
    parts = nx.blocks(len(landmarks), len(X))
    typical = np.sum([similarity(landmarks[part]).sum(axis=0) for part in parts], axis=0)
    typical /= len(landmarks)
    return Ranker(similarity, typical, typical[landmarks].mean(), _ON_FEATURES)


def _with_ranks(X: Array) -> Array:
    """Two centred blocks, each with half of a total variance of 1."""
    both = np.hstack([X, X])
    for column in both.T[X.shape[1] :]:
        _, codes, counts = np.unique(column, return_inverse=True, return_counts=True)
        column[:] = (np.cumsum(counts) - counts / 2)[codes]
    for block in np.hsplit(both, 2):
        unit = np.sqrt(2 * nx.total_variance(block))
        block -= block.mean(axis=0)
        block /= unit
    return both
