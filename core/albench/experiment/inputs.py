"""What a model takes: the pool's features, and beside them the terms of its texts if it can."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from albench.contracts.evaluator import Evaluator
from albench.contracts.types import Array, Matrix, Rows
from albench.numerics import nearest_rows

_TAKE_ROWS = {
    "predict",
    "predict_proba",
    "predict_log_proba",
    "decision_function",
    "embed",
    "score",
}


class Inputs:
    """The pool's rows in both forms. ``with_terms`` gives None if there is no text."""

    def __init__(self, X: Matrix, with_terms: Callable[[], Matrix | None]) -> None:
        self.X, self._with_terms = X, with_terms

    def of(self, evaluator: Evaluator) -> Matrix:
        """Every pool row, as this evaluator's models take it."""
        wide = self._with_terms() if evaluator.uses_terms else None
        return self.X if wide is None else wide

    def on_features(self, evaluator: Evaluator, model: Any) -> Any:
        """The model, made to take rows of ``X``."""
        wide = self.of(evaluator)
        return model if wide is self.X else _OnFeatures(model, self, wide)

    def find(self, X: Array) -> Rows:
        """For each of these rows, the pool row that equals it, or else the nearest."""
        hashes, order = self._sorted_hashes
        found = order[np.searchsorted(hashes, _hashes(X)).clip(max=len(hashes) - 1)]
        if len(changed := np.flatnonzero((self.X[found] != X).any(axis=1))):
            found[changed] = nearest_rows(X[changed], self.X, 1)[0][:, 0]
        return np.asarray(found)

    @cached_property
    def _sorted_hashes(self) -> tuple[Array, Rows]:
        order = np.argsort(hashes := _hashes(self.X), kind="stable")
        return hashes[order], order


def _hashes(X: Array) -> Array:
    """A hash of each row. Whole numbers do not round, so equal rows always get equal hashes."""
    factors = np.random.default_rng(0).integers(2**63, size=X.shape[1], dtype=np.uint64)
    return np.asarray(np.ascontiguousarray(X, float).view(np.uint64) @ (2 * factors + 1))


class _OnFeatures:
    """A model of features and terms, which looks up the terms of the rows that it is given."""

    def __init__(self, model: Any, inputs: Inputs, wide: Matrix) -> None:
        self._model, self._inputs, self._wide = model, inputs, wide

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        found = getattr(self._model, name)
        if name not in _TAKE_ROWS:
            return found
        return lambda X, *others, **options: found(self._widened(X), *others, **options)

    def _widened(self, X: Array) -> Matrix:
        if X is self._inputs.X:
            return self._wide
        X = np.asarray(X, float)
        terms = self._wide[self._inputs.find(X)][:, X.shape[1] :]
        return sparse.hstack([sparse.csr_array(X), terms], format="csr")
