"""Logistic regression for the many small fits of a learning curve."""

from collections import deque
from collections.abc import Callable
from typing import Any, Self

import numpy as np
from scipy import sparse, special
from sklearn.base import BaseEstimator, ClassifierMixin

from albench import Array, Matrix
from albench import numerics as nx

_ROTATE_UP_TO = 1000
_GRADIENT_TOLERANCE = 5e-3


class FewLabelLogistic(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The model of scikit-learn's ``LogisticRegression``, fitted several times faster.

    The weights lie in the span of the labelled rows. So it optimises along their principal axes,
    which are few, each scaled by its curvature, which leaves L-BFGS little to learn.
    """

    def __init__(self, C: float = 1.0) -> None:
        self.C = C

    def fit(self, X: Matrix, y: Any, sample_weight: Any = None) -> Self:
        self.classes_, codes = np.unique(y, return_inverse=True)
        self.n_features_in_ = X.shape[1]
        if min(X.shape) > _ROTATE_UP_TO or len(self.classes_) < 2:
            from sklearn.linear_model import LogisticRegression

            plain = LogisticRegression(C=self.C, max_iter=1000).fit(X, y, sample_weight)
            self.coef_, self.intercept_ = plain.coef_, plain.intercept_
            return self
        mean = np.asarray(X.mean(axis=0))
        scores, spread = _principal_scores(X, mean)
        weights = np.ones(len(codes)) if sample_weight is None else np.asarray(sample_weight)
        along, offset = _minimise(scores, spread, codes, weights, self.C)
        dual = scores @ (along / spread[:, None])  # the weights as a mix of the centred rows
        self.coef_ = (X.T @ dual - np.outer(mean, dual.sum(axis=0))).T
        self.intercept_ = offset - self.coef_ @ mean
        return self

    def decision_function(self, X: Matrix) -> Array:
        scores = nx.inner(self.coef_, X) + self.intercept_[:, None]
        return np.asarray(scores[0] if len(scores) == 1 else scores.T)

    def predict_proba(self, X: Matrix) -> Array:
        scores = self.decision_function(X)
        return _softmax(np.array([-scores, scores]) / 2 if scores.ndim == 1 else scores.T).T

    def predict(self, X: Matrix) -> Array:
        scores = self.decision_function(X)
        return np.asarray(self.classes_[scores.argmax(1) if scores.ndim == 2 else (scores > 0) * 1])


def _principal_scores(X: Matrix, mean: Array) -> tuple[Array, Array]:
    """The centred rows along their principal axes, and each axis's sum of squares."""
    if X.shape[0] > X.shape[1]:
        centred = (X.toarray() if sparse.issparse(X) else X) - mean
        spread, axes = np.linalg.eigh(centred.T @ centred)
        scores = centred @ axes
    else:
        gram = nx.inner(X, X) if sparse.issparse(X) else nx.inner(X - mean, X - mean)
        gram -= gram.mean(axis=0)
        spread, scores = np.linalg.eigh(gram - gram.mean(axis=1, keepdims=True))
        scores *= np.sqrt(np.abs(spread))
    real = spread > max(1e-13 * spread[-1], 0)
    return scores[:, real], spread[real]


def _minimise(
    scores: Array, spread: Array, codes: Array, weights: Array, C: float
) -> tuple[Array, Array]:
    """Weights along the axes, shape (axes, outputs), and the intercepts."""
    n, classes = len(codes), codes.max() + 1
    outputs = 1 if classes == 2 else classes
    truth = np.eye(classes)[-outputs:, codes] * weights
    penalty = np.append(np.full(len(spread), 1 / C), 0)
    stretch = 1 / np.sqrt(0.01 / outputs * np.append(spread, n) + penalty)
    Z, ridge = np.column_stack([scores, np.ones(n)]) * stretch, penalty * stretch**2

    def loss(flat: Array) -> tuple[float, Array]:
        W = flat.reshape(outputs, -1)
        logits = W @ Z.T
        if outputs == 1:
            total = np.logaddexp(0, logits[0])
        else:
            top = logits.max(axis=0)
            total = top + np.log(np.exp(logits - top).sum(axis=0))
        misfit = total @ weights - np.vdot(logits, truth)
        gradient = (np.exp(logits - total) * weights - truth) @ Z + (pull := W * ridge)
        return misfit + np.vdot(pull, W) / 2, gradient.ravel()

    W = _lbfgs(loss, np.zeros(outputs * Z.shape[1])).reshape(outputs, -1) * stretch
    return W[:, :-1].T, W[:, -1]


def _lbfgs(loss: Callable[[Array], tuple[float, Array]], x: Array) -> Array:
    """For a smooth, strictly convex loss. SciPy's spends more on each step than this loss does."""
    value, gradient = loss(x)
    history: deque[tuple[Array, Array, float]] = deque(maxlen=4)
    for _ in range(2000):
        if np.abs(gradient).max() < _GRADIENT_TOLERANCE:
            break
        step, shares = -gradient, []
        for s, y, curvature in reversed(history):
            shares.append(s @ step / curvature)
            step -= shares[-1] * y
        step *= history[-1][2] / (history[-1][1] @ history[-1][1]) if history else 0.1
        for s, y, curvature in history:
            step += (shares.pop() - y @ step / curvature) * s
        while (new := loss(x + step))[0] > value + 1e-4 * (gradient @ step):
            step /= 3
        if not (curvature := step @ (change := new[1] - gradient)) > 0:
            break  # rounding hides any further progress
        history.append((step, change, curvature))
        x, (value, gradient) = x + step, new
    return x


def _softmax(logits: Array) -> Array:
    """Over the first axis, along which NumPy reduces quickly."""
    return np.asarray(special.softmax(logits, axis=0))
