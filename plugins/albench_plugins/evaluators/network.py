"""scikit-learn's multilayer perceptrons, which here offer their last hidden layer."""

import warnings
from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier, MLPRegressor

from albench import Array, Matrix
from albench import numerics as nx
from albench_plugins.evaluators.base import Classifier, Estimator

_MAX_GROWTH = 8


class _Network(Estimator):
    hidden: tuple[int, ...]
    alpha: float
    epochs: int
    random_state: int

    def embed(self, X: Matrix) -> Array:
        """The last hidden layer's activations; shape (rows, its width)."""
        X = self._new_rows(X)
        for weights, biases in zip(self.model_.coefs_[:-1], self.model_.intercepts_, strict=False):
            X = np.maximum(nx.product(X, weights) + biases, 0)
        return np.asarray(X)

    def _apply(self, method: str, X: Matrix) -> Array:
        X = self._new_rows(X)
        apply, parts = getattr(self.model_, method), nx.blocks(X.shape[0], 2 * max(self.hidden))
        return np.concatenate(nx.in_parallel(lambda part: apply(X[part]), parts))

    def _train(self, kind: Any, X: Matrix, y: Array) -> None:
        self.model_ = kind(
            hidden_layer_sizes=self.hidden,
            alpha=self.alpha,
            learning_rate_init=0.01,
            max_iter=self.epochs,
            tol=1e-3,
            random_state=self.random_state,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            self.model_.fit(X, y)  # running out of epochs is an ordinary way to stop


class NetworkClassifier(_Network, Classifier):
    """``class_weight`` repeats rows, since scikit-learn 1.6's perceptrons take no weights."""

    def __init__(
        self,
        hidden: tuple[int, ...] = (128,),
        alpha: float = 0.5,
        epochs: int = 200,
        random_state: int = 0,
        class_weight: Any = None,
    ) -> None:
        self.hidden = hidden
        self.alpha = alpha
        self.epochs = epochs
        self.random_state = random_state
        self.class_weight = class_weight

    def fit(self, X: Matrix, y: Any) -> Self:
        X, codes, weights = self._training_data(X, y)
        # Each row comes at least once, and there are at most a few times as many in all.
        unit = max(weights.min(), weights.mean() / _MAX_GROWTH)
        rows = np.repeat(np.arange(len(codes)), np.maximum(np.rint(weights / unit), 1).astype(int))
        self._train(MLPClassifier, X[rows], codes[rows])
        return self

    def predict_proba(self, X: Matrix) -> Array:
        return self._apply("predict_proba", X)


class NetworkRegressor(RegressorMixin, _Network):  # type: ignore[misc]
    """It learns the standardised target, so that the target's units do not matter."""

    def __init__(
        self,
        hidden: tuple[int, ...] = (128,),
        alpha: float = 0.5,
        epochs: int = 200,
        random_state: int = 0,
    ) -> None:
        self.hidden = hidden
        self.alpha = alpha
        self.epochs = epochs
        self.random_state = random_state

    def fit(self, X: Matrix, y: Any) -> Self:
        X, y = self._training_rows(X, y)
        y = y.astype(float)
        self.mean_, self.scale_ = y.mean(), y.std() or 1
        self._train(MLPRegressor, X, (y - self.mean_) / self.scale_)
        return self

    def predict(self, X: Matrix) -> Array:
        return np.asarray(self._apply("predict", X) * self.scale_ + self.mean_)
