"""scikit-learn's histogram gradient boosting, with leaves that grow with the labels.

Its own default of 20 rows a leaf allows no split at all below 40 labels.
"""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import RegressorMixin
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from threadpoolctl import threadpool_limits

from albench import Array, Matrix
from albench import numerics as nx
from albench_plugins.evaluators.base import Classifier, Estimator

_SPARSE_COLUMNS = 1000
"""The trees need dense rows, so of sparse ones they get the columns that are filled most often."""
_WORTH_THREADS = 1000
"""With fewer labels, threads spend longer waiting for each other than they save."""


class _Boosting(Estimator):
    rounds: int
    leaves: int
    random_state: int

    def _train(self, kind: Any, X: Matrix, y: Array, weights: Array | None = None) -> None:
        self.columns_ = np.arange(X.shape[1])
        if sparse.issparse(X):
            filled = (X != 0).sum(axis=0)
            self.columns_ = np.sort(np.argsort(-filled, kind="stable")[:_SPARSE_COLUMNS])
        self.model_ = kind(
            learning_rate=0.15,
            max_iter=self.rounds,
            max_leaf_nodes=self.leaves,
            min_samples_leaf=1 if len(y) < 10 else min(max(len(y) // 40, 2), 20),
            l2_regularization=0.3,
            max_features=0.3,
            early_stopping=False,
            random_state=self.random_state,
        )
        with threadpool_limits(1 if len(y) < _WORTH_THREADS else None, "openmp"):
            self.model_.fit(self._dense(X), y, sample_weight=weights)

    def _apply(self, method: str, X: Matrix) -> Array:
        X = self._new_rows(X)
        parts = nx.blocks(X.shape[0], len(self.columns_) // 8)
        return np.concatenate([getattr(self.model_, method)(self._dense(X[p])) for p in parts])

    def _dense(self, X: Matrix) -> Array:
        X = X[:, self.columns_]
        return np.asarray(X.toarray() if sparse.issparse(X) else X)


class BoostingClassifier(_Boosting, Classifier):
    def __init__(
        self, rounds: int = 60, leaves: int = 8, random_state: int = 0, class_weight: Any = None
    ) -> None:
        self.rounds = rounds
        self.leaves = leaves
        self.random_state = random_state
        self.class_weight = class_weight

    def fit(self, X: Matrix, y: Any) -> Self:
        X, codes, weights = self._training_data(X, y)
        uneven = None if self.class_weight is None else weights  # binning is quicker without
        self._train(HistGradientBoostingClassifier, X, codes, uneven)
        return self

    def predict_proba(self, X: Matrix) -> Array:
        return self._apply("predict_proba", X)


class BoostingRegressor(RegressorMixin, _Boosting):  # type: ignore[misc]
    def __init__(self, rounds: int = 60, leaves: int = 8, random_state: int = 0) -> None:
        self.rounds = rounds
        self.leaves = leaves
        self.random_state = random_state

    def fit(self, X: Matrix, y: Any) -> Self:
        self._train(HistGradientBoostingRegressor, *self._training_rows(X, y))
        return self

    def predict(self, X: Matrix) -> Array:
        return self._apply("predict", X)
