"""scikit-learn's support vector machines, made fast on a few wide rows."""

from typing import Any, Literal, Self

import numpy as np
from sklearn.svm import SVC, LinearSVC

from albench import Array, Matrix
from albench import numerics as nx
from albench_plugins.evaluators.base import Classifier
from albench_plugins.evaluators.linear import OnFilledColumns

_TABLE_ROWS = 5000


class WideLinearSVC(OnFilledColumns, LinearSVC):  # type: ignore[misc]
    """Fits within the span of the labelled rows, where the weights lie."""

    def fit(self, X: Matrix, y: Any, sample_weight: Any = None) -> Self:
        if not isinstance(X, np.ndarray) or X.ndim != 2 or not 0 < X.shape[0] < X.shape[1]:
            super().fit(X, y, sample_weight)
            return self
        basis, coordinates = np.linalg.qr(X.T)
        super().fit(coordinates.T, y, sample_weight)
        self.coef_: Array = self.coef_ @ basis.T
        self.n_features_in_ = X.shape[1]
        return self


class RbfSVC(Classifier):
    """scikit-learn's ``SVC``, whose own kernel loop is many times slower on wide rows."""

    def __init__(
        self,
        C: float = 1.0,
        gamma: float | Literal["scale", "auto"] = "scale",
        class_weight: Any = None,
    ) -> None:
        self.C = C
        self.gamma = gamma
        self.class_weight = class_weight

    def fit(self, X: Matrix, y: Any, sample_weight: Any = None) -> Self:
        X, codes, weights = self._training_data(X, y, sample_weight)
        gamma = self.gamma
        if isinstance(gamma, str):
            gamma = 1 / (X.shape[1] if gamma == "auto" else nx.total_variance(X))
        self.kernel_ = nx.Kernel("rbf", gamma)
        self.rows_ = X if X.shape[0] <= _TABLE_ROWS else None
        self.svc_ = SVC(
            C=self.C,
            gamma=gamma,
            kernel="rbf" if self.rows_ is None else "precomputed",
            decision_function_shape="ovo",
        )
        self.svc_.fit(self._input(X), codes, weights)
        return self

    def decision_function(self, X: Matrix) -> Array:
        """With three classes or more, a class scores its worst margin against any other.

        ``SVC`` would count votes, whose gaps say little about how close a call was.
        """
        margins = self._in_blocks("decision_function", X)
        if margins.ndim == 1:
            return margins
        first, second = np.triu_indices(count := len(self.classes_), 1)
        worst = [
            np.minimum(
                margins[:, first == k].min(axis=1, initial=np.inf),
                -margins[:, second == k].max(axis=1, initial=-np.inf),
            )
            for k in range(count)
        ]
        return np.column_stack(worst)

    def predict(self, X: Matrix) -> Array:
        codes = self._in_blocks("predict", X)
        return np.asarray(self.classes_[codes])

    def _in_blocks(self, method: str, X: Matrix) -> Array:
        X = self._new_rows(X)
        parts = nx.blocks(X.shape[0], self.svc_.shape_fit_[0])
        apply = getattr(self.svc_, method)
        return np.concatenate(nx.in_parallel(lambda part: apply(self._input(X[part])), parts))

    def _input(self, X: Matrix) -> Matrix:
        return X if self.rows_ is None else self.kernel_(X, self.rows_)
