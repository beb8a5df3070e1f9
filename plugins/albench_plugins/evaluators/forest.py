"""scikit-learn's random forests on all cores, with the results of one."""

from collections.abc import Callable
from typing import Any, Self

import joblib
import numpy as np
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from albench import Array, Matrix
from albench import numerics as nx

_WORTH_THREADS = 1000
"""With fewer labels, a tree's time goes into Python code, which threads cannot share."""
_BLOCK_ROWS = 10_000


class _OnAllCores:
    """``n_jobs`` would add up the trees' predictions in any order, so rows are shared instead."""

    def fit(self, X: Matrix, y: Any, sample_weight: Any = None) -> Self:
        is_large = hasattr(X, "shape") and X.shape[0] >= _WORTH_THREADS
        with joblib.parallel_config("threading", n_jobs=nx.thread_count() if is_large else 1):
            super().fit(X, y, sample_weight)  # type: ignore[misc]
        return self


class ForestClassifier(_OnAllCores, RandomForestClassifier):  # type: ignore[misc]
    def predict_proba(self, X: Matrix) -> Array:
        return _in_blocks(super().predict_proba, X)


class ForestRegressor(_OnAllCores, RandomForestRegressor):  # type: ignore[misc]
    def predict(self, X: Matrix) -> Array:
        return _in_blocks(super().predict, X)


def _in_blocks(predict: Callable[[Matrix], Array], X: Matrix) -> Array:
    if not isinstance(X, np.ndarray | sparse.csr_array) or X.shape[0] <= _BLOCK_ROWS:
        return predict(X)
    starts = range(0, X.shape[0], _BLOCK_ROWS)
    return np.concatenate(nx.in_parallel(lambda at: predict(X[at : at + _BLOCK_ROWS]), starts))
