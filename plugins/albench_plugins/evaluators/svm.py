"""scikit-learn's support vector machines, made fast on a few wide rows."""

from collections.abc import Callable, Iterator
from typing import Any, Literal, Self

import numpy as np
from scipy import sparse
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
    """scikit-learn's ``SVC``, whose own loops are many times slower than matrix products."""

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
        if X.shape[0] <= _TABLE_ROWS:
            svc = SVC(C=self.C, kernel="precomputed").fit(self.kernel_(X, X), codes, weights)
        else:
            svc = SVC(C=self.C, gamma=gamma).fit(X, codes, weights)
        # scikit-learn turns libsvm's signs around if there are two classes.
        sign = -1 if len(self.classes_) == 2 else 1
        dual = svc.dual_coef_.toarray() if sparse.issparse(svc.dual_coef_) else svc.dual_coef_
        self.dual_coef_, self.intercept_ = sign * dual, sign * svc.intercept_
        self.support_vectors_, self.n_support_ = X[svc.support_], svc.n_support_
        return self

    def decision_function(self, X: Matrix) -> Array:
        """With three classes or more, a class scores its worst margin against any other.

        ``SVC`` would count votes, whose gaps say little about how close a call was.
        """
        worst = self._in_blocks(self._worst_margins, X)
        return worst[:, 1] if len(self.classes_) == 2 else worst

    def predict(self, X: Matrix) -> Array:
        codes = self._in_blocks(self._votes, X).argmax(axis=1)
        return np.asarray(self.classes_[codes])

    def _in_blocks(self, by_class: Callable[[Matrix], Array], X: Matrix) -> Array:
        X = self._new_rows(X)
        parts = nx.blocks(X.shape[0], self.n_support_.sum() + len(self.classes_) ** 2)
        return np.concatenate(nx.in_parallel(lambda part: by_class(X[part]).T, parts))

    def _worst_margins(self, X: Matrix) -> Array:
        worst = np.full((len(self.classes_), X.shape[0]), np.inf)
        for k, margins in enumerate(self._margins(X)):
            worst[k] = np.minimum(worst[k], margins.min(axis=0))
            np.minimum(worst[k + 1 :], -margins, out=worst[k + 1 :])
        return worst

    def _votes(self, X: Matrix) -> Array:
        votes = np.zeros((len(self.classes_), X.shape[0]), np.int32)
        for k, margins in enumerate(self._margins(X)):
            wins = margins > 0
            votes[k] += wins.sum(axis=0)
            votes[k + 1 :] += ~wins
        return votes

    def _margins(self, X: Matrix) -> Iterator[Array]:
        """For each class but the last, its margins over the later ones; shape (later, rows).

        A support vector has one coefficient for each class other than its own.
        """
        ends, count = np.cumsum(self.n_support_)[:-1], len(self.classes_)
        kernels = np.split(self.kernel_(X, self.support_vectors_).T, ends)
        sums = np.empty((count, count - 1, X.shape[0]))
        for k, coefficients in enumerate(np.split(self.dual_coef_, ends, axis=1)):
            sums[k] = nx.product(coefficients, kernels[k])
        intercepts = np.split(self.intercept_, np.cumsum(np.arange(count - 1, 1, -1)))
        for k, intercept in enumerate(intercepts):
            yield sums[k, k:] + sums[k + 1 :, k] + intercept[:, None]
