"""Laplacian regularised least squares (equations 9 and 18 of the LapGOD paper)."""

from typing import Any, Literal, Self

import joblib
import numpy as np
from scipy import linalg, sparse
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from albench import Array, Matrix
from albench import numerics as nx

_LANDMARKS = 3000
"""A larger pool's kernel is expanded over this many of its rows."""


class _LapRLS(BaseEstimator):  # type: ignore[misc]
    """``θ = (VᵀV + α ΦᵀLΦ + βI)⁻¹ Vᵀy``: Φ holds the features of all rows, V of the labelled.

    ``memory`` keeps the part that does not depend on labels from one fit to the next.
    """

    def __init__(
        self,
        kernel: Literal["linear", "rbf", "poly"] = "linear",
        gamma: float | None = None,
        alpha: float = 0.01,
        beta: float | None = None,
        neighbors: int = 5,
        random_state: int = 0,
        memory: dict[str, Any] | None = None,
    ) -> None:
        self.kernel = kernel
        self.gamma = gamma
        self.alpha = alpha
        self.beta = beta
        self.neighbors = neighbors
        self.random_state = random_state
        self.memory = memory

    def _fit(self, X: Matrix, labelled: Array, targets: Array) -> None:
        memory = {} if self.memory is None else self.memory
        if (key := joblib.hash(X)) not in memory:
            memory.clear()
            memory[key] = self._prior(X)
        self.kernel_, self.landmarks_, whitening = memory[key]
        V = self._features(X[np.flatnonzero(labelled)]) @ whitening
        if len(V) < V.shape[1]:
            weights = V.T @ np.linalg.solve(V @ V.T + np.eye(len(V)), targets)
        else:
            weights = np.linalg.solve(V.T @ V + np.eye(V.shape[1]), V.T @ targets)
        self.weights_ = whitening @ weights

    def _prior(self, X: Matrix) -> tuple[nx.Kernel, Matrix | None, Array]:
        """The basis, and W with ``W @ W.T == (α ΦᵀLΦ + βI)⁻¹`` in terms of that basis."""
        n, d = X.shape
        order = np.random.default_rng(self.random_state).permutation(n)
        self.kernel_, self.landmarks_ = nx.Kernel(self.kernel, self.gamma).fitted(X), None
        if self.kernel == "linear" and d <= min(n, _LANDMARKS):
            mixing = np.eye(d)
        else:
            self.landmarks_, mixing = nx.nystroem(X[order[:_LANDMARKS]], self.kernel_)
        nx.require_memory(16 * n * len(mixing), f"laprls on {n:,} rows", "Use another evaluator.")
        features = np.vstack(
            [self._features(X[part]) @ mixing for part in nx.blocks(n, len(mixing))]
        )
        beta = self.beta or 0.01 * (nx.squared_norms(features).mean() or 1)
        graph = nx.neighbor_graph(X, self.neighbors, order)
        root = nx.penalty_root(features, graph, self.alpha, beta)
        return self.kernel_, self.landmarks_, linalg.solve_triangular(root, mixing.T, trans="T").T

    def _features(self, X: Matrix) -> Array:
        if self.landmarks_ is None:
            return np.asarray(X.toarray() if sparse.issparse(X) else X)
        return np.asarray(self.kernel_(X, self.landmarks_))

    def _outputs(self, X: Matrix) -> Array:
        parts = nx.blocks(X.shape[0], len(self.weights_))
        return np.concatenate([self._features(X[part]) @ self.weights_ for part in parts])


class LapRLSClassifier(ClassifierMixin, _LapRLS):  # type: ignore[misc]
    """One-vs-all. A label of -1 marks an unlabelled row."""

    def fit(self, X: Matrix, y: Array) -> Self:
        self.classes_ = np.unique(y[y != -1])
        self._fit(X, y != -1, (y[y != -1, None] == self.classes_).astype(float))
        return self

    def decision_function(self, X: Matrix) -> Array:
        scores = self._outputs(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Matrix) -> Array:
        return np.asarray(self.classes_[self._outputs(X).argmax(axis=1)])


class LapRLSRegressor(RegressorMixin, _LapRLS):  # type: ignore[misc]
    """NaN marks an unlabelled row."""

    def fit(self, X: Matrix, y: Array) -> Self:
        self.mean_ = np.nanmean(y)
        self._fit(X, ~np.isnan(y), y[~np.isnan(y)] - self.mean_)
        return self

    def predict(self, X: Matrix) -> Array:
        return np.asarray(self._outputs(X) + self.mean_)
