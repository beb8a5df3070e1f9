"""Logistic regression for the many small fits of a learning curve."""

from typing import Any, Self

import numpy as np
from scipy import optimize, sparse, special

from albench import Array, Matrix
from albench import numerics as nx
from albench_plugins.evaluators.base import Classifier

_INTERCEPT_VARIANCE = 25.0
_ROTATE_UP_TO = 1000
_GRADIENT_TOLERANCE = 5e-3


class FewLabelLogistic(Classifier):
    """Multinomial logistic regression with Gaussian priors on the weights and the intercepts.

    The weights' variance is ``C``, as in scikit-learn's ``LogisticRegression``. The intercepts'
    is 25. Left free, they outgrow the weights when a few wide rows can be separated, and every
    new row then gets the commonest class.
    """

    def __init__(self, C: float = 1.0, class_weight: Any = None) -> None:
        self.C = C
        self.class_weight = class_weight

    @nx.one_blas_thread()
    def fit(self, X: Matrix, y: Any, sample_weight: Any = None) -> Self:
        X, codes, weights = self._training_data(X, y, sample_weight)
        # Features times their priors' deviations: every coefficient then has the same penalty.
        slope, constant = np.sqrt([self.C, _intercept_variance(X, weights, self.C)])
        columns = [slope * X, np.full((len(codes), 1), constant)]
        A = sparse.csr_array(sparse.hstack(columns)) if sparse.issparse(X) else np.hstack(columns)
        solve = _fit_along_axes if min(A.shape) <= _ROTATE_UP_TO else _fit_plainly
        theta = solve(A, codes, weights)
        self.coef_, self.intercept_ = slope * theta[:, :-1], constant * theta[:, -1]
        return self

    def decision_function(self, X: Matrix) -> Array:
        products = nx.inner(self._new_rows(X), self.coef_).T
        # Each class's scores lie together, which halves the time of every later pass.
        scores = np.add(products, self.intercept_[:, None], order="C")
        return np.asarray(scores[0] if len(scores) == 1 else scores.T)

    def predict_proba(self, X: Matrix) -> Array:
        scores = self.decision_function(X)
        logits = np.array([-scores, scores]) / 2 if scores.ndim == 1 else scores.T
        return np.asarray(special.softmax(logits, axis=0).T)  # NumPy is quickest along axis 0

    def predict(self, X: Matrix) -> Array:
        scores = self.decision_function(X)
        return np.asarray(self.classes_[scores.argmax(1) if scores.ndim == 2 else (scores > 0) * 1])


def _intercept_variance(X: Matrix, weights: Array, C: float) -> float:
    """Rows that lie farther from the origin than from their mean need a larger intercept."""
    shares = weights / weights.sum()
    mean = X.T @ shares
    spread = shares @ nx.squared_norms(X) - mean @ mean
    return float(_INTERCEPT_VARIANCE + C * max(mean @ mean - spread, 0))


def _fit_plainly(A: Matrix, codes: Array, weights: Array) -> Array:
    """The coefficients; shape (outputs, columns of A), with one output for two classes."""
    from albench_plugins.evaluators.linear import WideLogistic

    # L-BFGS would keep twenty copies of the weights of all terms for all classes.
    solver = "newton-cg" if sparse.issparse(A) else "lbfgs"
    model = WideLogistic(fit_intercept=False, solver=solver, max_iter=1000)
    return np.asarray(model.fit(A, codes, weights).coef_)


def _fit_along_axes(A: Matrix, codes: Array, weights: Array) -> Array:
    """As ``_fit_plainly``, several times faster.

    The coefficients lie in the span of the rows. So it optimises along their principal axes,
    which are few, each scaled by its curvature, which leaves L-BFGS little to learn.
    """
    scores, spread = _principal_scores(A, weights)
    classes = codes.max() + 1
    outputs = 1 if classes == 2 else classes
    truth = np.eye(classes)[-outputs:, codes] * weights
    stretch = 1 / np.sqrt(0.01 / outputs * spread + 1)
    Z, ridge = scores * stretch, stretch**2

    def loss(flat: Array) -> tuple[float, Array]:
        W = flat.reshape(outputs, -1)
        logits = nx.product(W, Z.T)
        if outputs == 1:
            total = np.logaddexp(0, logits[0])
        else:
            top = logits.max(axis=0)
            total = top + np.log(np.exp(logits - top).sum(axis=0))
        misfit, shrinkage = total @ weights - np.vdot(logits, truth), W * ridge
        gradient = nx.product(np.exp(logits - total) * weights - truth, Z) + shrinkage
        return misfit + np.vdot(shrinkage, W) / 2, gradient.ravel()

    start = np.zeros(outputs * len(spread))
    flat = optimize.fmin_l_bfgs_b(loss, start, m=4, factr=10, pgtol=_GRADIENT_TOLERANCE)[0]
    along = flat.reshape(outputs, -1) * stretch
    return np.asarray(A.T @ (scores @ (along / spread).T * weights[:, None])).T


def _principal_scores(A: Matrix, weights: Array) -> tuple[Array, Array]:
    """The rows along their principal axes, and each axis's weighted sum of squares."""
    roots = np.sqrt(weights)[:, None]
    if A.shape[0] > A.shape[1]:
        dense = A.toarray() if sparse.issparse(A) else A
        spread, axes = np.linalg.eigh((weighted := dense * roots).T @ weighted)
        scores = dense @ axes
    else:
        spread, vectors = np.linalg.eigh(nx.inner(A, A) * roots * roots.T)
        scores = vectors * np.sqrt(np.abs(spread)) / roots
    real = spread > 1e-14 * spread[-1]
    return scores[:, real], spread[real]
