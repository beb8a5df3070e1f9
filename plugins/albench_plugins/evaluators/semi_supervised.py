"""scikit-learn's semi-supervised classifiers, made to fit large pools. -1 marks "no label"."""

import warnings
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.semi_supervised import LabelSpreading, SelfTrainingClassifier

from albench import Array, Matrix, Rows
from albench import numerics as nx
from albench_plugins.evaluators.base import Classifier, remembered

_VOTING_ROWS = 50_000
"""A new row's neighbours are sought among the labelled rows and at most so many others."""
_SELF_TRAINING_ROWS = 5000
"""At most so many unlabelled rows may be given the model's own labels."""


class GraphSpreading(Classifier):
    """``LabelSpreading`` over the symmetric neighbour graph, which ``memory`` keeps between fits.

    A row is predicted by the mean of its nearest pool rows.
    """

    def __init__(
        self,
        neighbors: int = 7,
        alpha: float = 0.9,
        random_state: int = 0,
        memory: dict[str, Any] | None = None,
        class_weight: Any = None,
    ) -> None:
        self.neighbors = neighbors
        self.alpha = alpha
        self.random_state = random_state
        self.memory = memory
        self.class_weight = class_weight

    def fit(self, X: Matrix, y: Any) -> Self:
        X, y = self._training_rows(X, y)
        known = np.flatnonzero(y != -1)
        labelled, codes, weights = self._training_data(X[known], y[known])
        self.rows_, self.nearest_ = X, remembered(self.memory, X, self._nearest)
        marks = np.full(len(y), -1)
        marks[known] = codes
        graph = sparse.csr_matrix(nx.symmetric_graph(self.nearest_[:, 1:]))
        model = LabelSpreading(lambda *_: graph, alpha=self.alpha, max_iter=100)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(np.zeros((len(y), 1)), marks)  # the graph stands for the rows
        shares = model.label_distributions_ * (np.bincount(codes, weights) / np.bincount(codes))
        # A part of the graph without labels takes the class of the nearest labelled row.
        if len(unreached := np.flatnonzero(~(shares.sum(axis=1) > 0))):
            shares[unreached] = 0
            shares[unreached, codes[nx.nearest_rows(X[unreached], labelled, 1)[0][:, 0]]] = 1
        self.shares_ = shares / shares.sum(axis=1, keepdims=True)
        self.voters_ = np.union1d(known, _some_unlabelled(y, _VOTING_ROWS, self.random_state))
        return self

    def predict_proba(self, X: Matrix) -> Array:
        X, nearest = self._new_rows(X), self.nearest_
        if not _same_rows(X, self.rows_):
            voters = self.voters_
            nearest = voters[nx.nearest_rows(X, self.rows_[voters], nearest.shape[1])[0]]
        return np.asarray(sum(self.shares_[column] for column in nearest.T) / nearest.shape[1])

    def _nearest(self, X: Matrix) -> Rows:
        """Each row itself, and then its neighbours."""
        priority = np.random.default_rng(self.random_state).permutation(X.shape[0])
        others = nx.nearest_neighbors(X, self.neighbors, priority)[0]
        return np.column_stack([np.arange(X.shape[0]), others])


class SampledSelfTraining(Classifier):
    """``SelfTrainingClassifier`` on the labelled rows and a sample of the others."""

    def __init__(self, estimator: Any, threshold: float = 0.75, random_state: int = 0) -> None:
        self.estimator = estimator
        self.threshold = threshold
        self.random_state = random_state

    def fit(self, X: Matrix, y: Any) -> Self:
        X, y = self._training_rows(X, y)
        known = np.flatnonzero(y != -1)
        codes = self._training_data(X[known], y[known])[1]
        others = _some_unlabelled(y, _SELF_TRAINING_ROWS, self.random_state)
        self.model_ = clone(self.estimator)
        if len(others):
            self.model_ = SelfTrainingClassifier(self.model_, threshold=self.threshold)
        self.model_.fit(X[np.append(known, others)], np.append(codes, np.full(len(others), -1)))
        return self

    def predict_proba(self, X: Matrix) -> Array:
        X = self._new_rows(X)
        return np.asarray(self.model_.predict_proba(X))


def _some_unlabelled(y: Array, most: int, seed: int) -> Rows:
    order = np.random.default_rng(seed).permutation(len(y))
    return np.asarray(order[y[order] == -1][:most])


def _same_rows(A: Matrix, B: Matrix) -> bool:
    alike = A.shape == B.shape and sparse.issparse(A) == sparse.issparse(B)
    return alike and not (A != B).sum()
