"""Laplacian regularised least squares (equations 9 and 18 of the LapGOD paper)."""

from typing import Any, Literal, Self

import numpy as np
from scipy import sparse
from sklearn.base import RegressorMixin
from sklearn.utils import column_or_1d

from albench import Array, Matrix
from albench import numerics as nx
from albench_plugins.evaluators.base import Classifier, Estimator, remembered

_LANDMARKS = 3000
"""A larger pool's kernel is expanded over this many of its rows."""


class _LapRLS(Estimator):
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
        class_weight: Any = None,
    ) -> None:
        self.kernel = kernel
        self.gamma = gamma
        self.alpha = alpha
        self.beta = beta
        self.neighbors = neighbors
        self.random_state = random_state
        self.memory = memory
        self.class_weight = class_weight

    @nx.one_blas_thread()
    def _fit(self, X: Matrix, labelled: Matrix, targets: Array, row_weights: Array) -> None:
        self.kernel_, self.landmarks_, whitening = remembered(self.memory, X, self._prior)
        roots = np.sqrt(row_weights)[:, None]
        V, targets = self._mixed(labelled, whitening) * roots, targets * roots
        with nx.blas_threads(V.size * min(V.shape)):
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
        features = self._mixed(X, mixing)
        beta = self.beta or 0.01 * (nx.squared_norms(features).mean() or 1)
        graph = nx.neighbor_graph(X, self.neighbors, order)
        root = nx.penalty_root(features, graph, self.alpha, beta)
        return self.kernel_, self.landmarks_, nx.divide(mixing, root)

    def _features(self, X: Matrix) -> Array:
        if self.landmarks_ is None:
            return np.asarray(X.toarray() if sparse.issparse(X) else X)
        return np.asarray(self.kernel_(X, self.landmarks_))

    def _outputs(self, X: Matrix) -> Array:
        return self._mixed(self._new_rows(X), self.weights_)

    def _mixed(self, X: Matrix, mixing: Array) -> Array:
        parts = nx.blocks(X.shape[0], len(mixing))
        return np.vstack(nx.in_parallel(lambda part: self._features(X[part]) @ mixing, parts))


class LapRLSClassifier(_LapRLS, Classifier):
    """One-vs-all. A label of -1 marks an unlabelled row."""

    def fit(self, X: Matrix, y: Array) -> Self:
        X, y = self._training_rows(X, y)
        known = np.flatnonzero(y != -1)
        labelled, codes, weights = self._training_data(X[known], y[known])
        self._fit(X, labelled, np.eye(len(self.classes_))[codes], weights)
        return self

    def decision_function(self, X: Matrix) -> Array:
        scores = self._outputs(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Matrix) -> Array:
        best = self._outputs(X).argmax(axis=1)
        return np.asarray(self.classes_[best])


class LapRLSRegressor(RegressorMixin, _LapRLS):  # type: ignore[misc]
    """NaN marks an unlabelled row."""

    def fit(self, X: Matrix, y: Array) -> Self:
        y = column_or_1d(y, dtype=float, warn=True)
        X, known = self._training_rows(X, np.where(np.isnan(y), 0, y))[0], ~np.isnan(y)
        if not known.any():
            raise ValueError("every target is NaN")
        self.mean_ = y[known].mean()
        self._fit(X, X[np.flatnonzero(known)], y[known, None] - self.mean_, np.ones(known.sum()))
        return self

    def predict(self, X: Matrix) -> Array:
        return np.asarray(self._outputs(X)[:, 0] + self.mean_)
