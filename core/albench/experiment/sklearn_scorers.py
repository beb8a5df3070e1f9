"""Scoring a checkpoint with code that was written for scikit-learn's models."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import UndefinedMetricWarning

from albench.contracts.goal import Checkpoint
from albench.contracts.types import Array, Matrix


def by_scorer(scorer: Callable[..., float], one_class: bool, at: Checkpoint) -> float:
    """Call ``scorer(model, X, y)``; with ``one_class``, on the positive class against the rest."""
    model, y = at.model, at.y
    if at.target.task == "classification":
        model = _WithAllClasses(at, one_class)
        y = model.renumbered(y)
    # A model that predicts no positive has a precision of 0, which needs no warning.
    with warnings.catch_warnings(action="ignore", category=UndefinedMetricWarning):
        return scorer(model, at.X, y)


def by_function(function: Callable[[Array, Array], float], at: Checkpoint) -> float:
    return by_scorer(lambda model, X, y: function(y, model.predict(X)), False, at)


class _WithAllClasses(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The model, as if it knew every class. Of two classes, the positive one is number 1."""

    def __init__(self, at: Checkpoint, one_class: bool) -> None:
        self.at, self.one_class = at, one_class
        count, positive = len(at.target.counts), at.target.positive
        self._positive = positive if one_class or count == 2 else None
        self.classes_ = np.arange(count if self._positive is None else 2)

    def renumbered(self, labels: Array) -> Array:
        return labels if self._positive is None else (labels == self._positive).astype(int)

    def predict(self, X: Matrix) -> Array:
        return self.renumbered(self._on(X).predicted)

    def predict_proba(self, X: Matrix) -> Array:
        proba = self._on(X).proba
        if self._positive is None:
            return proba
        return np.column_stack([1 - proba[:, self._positive], proba[:, self._positive]])

    def decision_function(self, X: Matrix) -> Array:
        at: Any = self._on(X)
        if self._positive is None:
            return np.asarray(at.decision)
        if len(at.target.counts) == 2:
            return np.asarray(at.decision[:, self._positive])
        rivals = np.delete(at.decision, self._positive, axis=1)
        return np.asarray(at.decision[:, self._positive] - rivals.max(axis=1))

    def _on(self, X: Matrix) -> Checkpoint:
        return self.at if X is self.at.X else replace(self.at, X=X)
