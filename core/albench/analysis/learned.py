"""A model of some labels, with what it would say of each had it not seen that label."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from albench.analysis.calibration import Calibration, class_scores, log_probabilities
from albench.contracts.types import Array, Matrix, Rows
from albench.feedback import NotesOnly, current_listener, listening, track

_BLOCK = 20_000
_FOLDS, _FEWER_FOLDS, _MANY_LABELS = 10, 5, 1000


@dataclass(frozen=True, eq=False)
class Predictor:
    """A fitted estimator whose outputs have one form: amounts, or scores for every class."""

    model: Any
    seen: Rows
    """The classes that it was trained on."""
    n_classes: int
    """The number of all classes; 0 in regression."""

    def outputs(self, X: Matrix) -> Array:
        if not self.n_classes:
            return np.ravel(self.model.predict(X)).astype(float)
        return self.for_all_classes(class_scores(self.model, X, self.seen))

    def for_all_classes(self, scores: Array) -> Array:
        """From a column for each class in ``seen``. The other classes score -∞."""
        table = np.full((len(scores), self.n_classes), -np.inf)
        table[:, self.seen] = scores
        return table

    def in_blocks(self, X: Matrix) -> Iterator[Array]:
        """``outputs`` for a few rows at a time, so that memory does not grow with ``X``."""
        for start in track(range(0, X.shape[0], _BLOCK), "Applying the model"):
            with listening(NotesOnly(current_listener())):
                outputs = self.outputs(X[start : start + _BLOCK])
            yield outputs

    def predict(self, X: Matrix) -> Array:
        """Class numbers or amounts."""
        return np.concatenate([as_predictions(each) for each in self.in_blocks(X)])


def as_predictions(outputs: Array) -> Array:
    """The best class of each row of scores. Amounts stay as they are."""
    return outputs if outputs.ndim == 1 else np.asarray(outputs.argmax(axis=1))


@dataclass(frozen=True, eq=False)
class Learned:
    """A job's labels, and what is learnt from them. Each result is computed once, on demand."""

    fit: Callable[[Rows, Array], Any]
    """Trains the evaluator's model on some pool rows."""
    X: Matrix
    """The pool, as that model takes it."""
    rows: Rows
    """The labelled rows, oldest first."""
    labels: Array
    n_classes: int
    """The classes are numbered from 0, without gaps. 0 in regression."""
    weights: Array
    is_audit: Array
    """This and ``weights`` are as from ``audit_weights``."""
    fitted_model: Callable[[], Any] | None = None
    """Gives the model of all these labels, if the campaign can share its own."""

    def first(self, count: int) -> "Learned":
        """The same, as it was with the oldest ``count`` labels."""
        if count == len(self.rows):
            return self
        fields = ("rows", "labels", "weights", "is_audit")
        return replace(
            self, fitted_model=None, **{name: getattr(self, name)[:count] for name in fields}
        )

    @cached_property
    def predictor(self) -> Predictor:
        if self.fitted_model:
            return Predictor(self.fitted_model(), np.unique(self.labels), self.n_classes)
        return self._trained_on(np.arange(len(self.rows)))

    @cached_property
    def held_out(self) -> Array:
        """The outputs for each labelled row from a model without its label."""
        if hasattr(self.predictor.model, "leave_one_out"):
            ranks = np.argsort(np.argsort(self.rows))  # the model answers for ascending rows
            found = self.predictor.model.leave_one_out()[ranks]
            if not self.n_classes:
                return np.asarray(found)
            scores = self.predictor.for_all_classes(log_probabilities(found))
            # Without its only label, a model would not know the class at all.
            scores[self.is_alone, self.labels[self.is_alone]] = -np.inf
            return scores
        outputs = np.zeros((len(self.rows), self.n_classes) if self.n_classes else len(self.rows))
        folds = self._folds()
        for fold in track(np.unique(folds), "Checking the model"):
            if (others := np.flatnonzero(folds != fold)).size:
                inside = folds == fold
                outputs[inside] = self._trained_on(others).outputs(self.X[self.rows[inside]])
        return outputs

    @cached_property
    def is_alone(self) -> Array:
        """Whether each label is the only one of its class."""
        return np.asarray(np.bincount(self.labels)[self.labels] == 1)

    @cached_property
    def calibration(self) -> Calibration:
        return Calibration.fit(self.held_out, self.labels)

    def _trained_on(self, places: Rows) -> Predictor:
        labels = self.labels[places]
        return Predictor(self.fit(self.rows[places], labels), np.unique(labels), self.n_classes)

    def _folds(self) -> Rows:
        """Each class is dealt out evenly.

        Audit rows weigh most and have folds of their own, so their models lack very few labels.
        """
        count = _FOLDS if len(self.rows) <= _MANY_LABELS else _FEWER_FOLDS
        places = np.argsort(np.lexsort([self.labels, self.is_audit]))
        return np.where(self.is_audit, count + places % _FEWER_FOLDS, places % count)
