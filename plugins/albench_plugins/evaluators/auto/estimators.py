"""The learner as a scikit-learn classifier and regressor."""

from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils import column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from albench import Array, Matrix, Rows, Shared
from albench import numerics as nx
from albench_plugins.evaluators.auto.blend import Blend
from albench_plugins.evaluators.auto.calibration import (
    has_classmate,
    likeliest_slope,
    probabilities,
)
from albench_plugins.evaluators.base import Estimator
from albench_plugins.geometry import Geometry


class _Auto(Estimator):
    _dtypes = (np.float64, np.float32)

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    @nx.one_blas_thread()
    def _learn(self, X: Matrix, labelled: Rows, targets: Array, shared: Shared | None) -> None:
        if shared is None:
            order = np.random.default_rng(self.random_state).permutation(X.shape[0])
            self.geometry_ = Geometry(X, order)
        else:
            self.geometry_ = Geometry.of(shared.X, shared.priority, shared.cached)
        points = self.geometry_.place(X[labelled])
        self.blend_ = Blend(self.geometry_, points, targets, self.random_state)

    @nx.one_blas_thread()
    def _outputs(self, X: Any) -> Array:
        X = self._new_rows(X)
        return self.blend_.predict(self.geometry_.place(X))


class AutoClassifier(ClassifierMixin, _Auto):  # type: ignore[misc]
    """A label of -1 marks an unlabelled row, unless that would leave only one class.

    To mix it with classes that are text, give ``y`` the dtype ``object``.

    >>> X, y = [[0], [1], [2], [10], [11], [12]], [0, -1, -1, -1, -1, 1]
    >>> AutoClassifier().fit(X, y).predict(X)
    array([0, 0, 0, 1, 1, 1])
    """

    def fit(self, X: Any, y: Any, shared: Shared | None = None) -> Self:
        X, y = self._training_rows(X, y)
        known = np.flatnonzero(y != -1)
        if len(np.unique(y[known])) < 2:
            known = np.arange(len(y))
        if shared is None:
            check_classification_targets(y[known])
        self.classes_, codes = np.unique(y[known], return_inverse=True)
        if (count := len(self.classes_)) < 2:
            raise ValueError("the labels hold one class, and a classifier needs two")
        self._learn(X, known, (codes[:, None] == np.arange(count)) - 1 / count, shared)
        checked = self.blend_.checked
        counted = has_classmate(codes)[checked]
        self.slope_ = likeliest_slope(self.blend_.left_out[counted], codes[checked][counted])
        return self

    def predict_proba(self, X: Any) -> Array:
        return probabilities(self._outputs(X), self.slope_)

    def predict(self, X: Any) -> Array:
        best = self._outputs(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def leave_one_out(self) -> Array:
        """Each labelled row's probabilities, were its own label unknown; rows ascend."""
        return probabilities(self.blend_.leave_each_out(), self.slope_)


class AutoRegressor(RegressorMixin, _Auto):  # type: ignore[misc]
    """NaN marks an unlabelled row."""

    def fit(self, X: Any, y: Any, shared: Shared | None = None) -> Self:
        if y is None:
            raise ValueError("This estimator requires y to be passed, but the target y is None.")
        y = column_or_1d(y, dtype=float, warn=True)
        unknown = np.isnan(y)
        X, y = self._training_rows(X, np.where(unknown, 0, y))
        if not len(known := np.flatnonzero(~unknown)):
            raise ValueError("every target is NaN")
        self.mean_, self.spread_ = y[known].mean(), y[known].std() or 1.0
        self._learn(X, known, (y[known, None] - self.mean_) / self.spread_, shared)
        return self

    def predict(self, X: Any) -> Array:
        return self._amounts(self._outputs(X))

    def leave_one_out(self) -> Array:
        """Each labelled row's prediction, were its own label unknown; rows ascend."""
        return self._amounts(self.blend_.leave_each_out())

    def _amounts(self, outputs: Array) -> Array:
        return np.asarray(self.mean_ + self.spread_ * outputs[:, 0])
