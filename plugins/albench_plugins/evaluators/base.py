"""What our estimators share: checked input, class weights, and work kept between fits."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import joblib
import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_array, check_consistent_length
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from albench import Array, Matrix

T = TypeVar("T")


class Estimator(BaseEstimator):  # type: ignore[misc]
    """Takes dense or sparse rows, and works on them as floats."""

    _dtypes: tuple[type, ...] = (np.float64,)
    """Rows of any other type are converted to the first."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _new_rows(self, X: Any) -> Matrix:
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", dtype=self._dtypes, reset=False)
        return _as_array(X)

    def _training_rows(self, X: Any, y: Any) -> tuple[Matrix, Array]:
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=self._dtypes)
        return _as_array(X), y


class Classifier(ClassifierMixin, Estimator):  # type: ignore[misc]
    """A classifier whose rows may be weighted, singly and by ``class_weight``."""

    class_weight: Any = None

    def predict(self, X: Matrix) -> Array:
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def _training_data(
        self, X: Any, y: Any, sample_weight: Any = None
    ) -> tuple[Matrix, Array, Array]:
        """The rows of positive weight, their places in ``classes_``, and their weights."""
        X, y = self._training_rows(X, y)
        if y.dtype.kind not in "iu":  # whole numbers always pass, and the check is slow
            check_classification_targets(y)
        weights = np.ones(len(y))
        if self.class_weight is not None:
            weights = compute_sample_weight(self.class_weight, y)
        if sample_weight is not None:
            given = check_array(sample_weight, ensure_2d=False, ensure_non_negative=True)
            check_consistent_length(given, y)
            weights *= given.reshape(len(y))
        if not weights.any():
            raise ValueError("all sample weights are zero")
        if not weights.all():
            X, y, weights = (each[np.flatnonzero(weights)] for each in (X, y, weights))
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("the labels hold one class, and a classifier needs two")
        return X, codes, weights


def remembered(memory: dict[str, Any] | None, X: Matrix, build: Callable[[Matrix], T]) -> T:
    """``build(X)``, which ``memory`` keeps for as long as the same rows are fitted again."""
    memory = {} if memory is None else memory
    if (key := joblib.hash(X)) not in memory:
        memory.clear()
        memory[key] = build(X)
    return cast(T, memory[key])


def _as_array(X: Matrix) -> Matrix:
    """SciPy's older sparse matrices behave like ``np.matrix``."""
    return sparse.csr_array(X) if isinstance(X, sparse.spmatrix) else X
