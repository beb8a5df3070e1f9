"""Training a campaign's models, and billing the time to whoever uses them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from inspect import signature
from time import perf_counter
from typing import Any, TypeVar

import numpy as np

from albench.contracts.evaluator import Evaluator, Shared
from albench.contracts.types import Array, Matrix, Rows, Task
from albench.experiment.cache import Cache
from albench.experiment.inputs import Inputs
from albench.feedback import busy, note

T = TypeVar("T")

_FEW_LABELS = 25
_MOST_COPIES = 16


@dataclass
class Fit:
    """A model of one set of labels."""

    labels: Array
    model: Any
    seconds: float
    paid_by: set[int] = field(default_factory=set)


class Learner:
    """Trains models. It keeps each evaluator's latest, so that scoring and selection share it."""

    def __init__(self, task: Task, seed: int, inputs: Inputs, shared: Shared) -> None:
        self._task, self._seed, self.inputs, self._shared = task, seed, inputs, shared
        self._latest: dict[int, tuple[Evaluator, Fit]] = {}

    def build(self, evaluator: Evaluator) -> Any:
        return evaluator.build(self._task, self._seed)

    def current(self, evaluator: Evaluator, rows: Rows, labels: Array) -> Fit:
        """``fit``, once for each array of labels."""
        _, fit = self._latest.get(id(evaluator), (None, None))
        if not fit or fit.labels is not labels:
            began, model = perf_counter(), self.fit(evaluator, rows, labels)
            fit = Fit(labels, model, perf_counter() - began)
            self._latest[id(evaluator)] = evaluator, fit  # held, so that the id stays its own
        return fit

    @busy("Training the model")
    def fit(self, evaluator: Evaluator, rows: Rows, labels: Array) -> Any:
        """A new model. With fewer than two classes or targets, it predicts a constant."""
        if len(labels) < 2 or (self._task == "classification" and labels.min() == labels.max()):
            return constant_model(self._task, labels)
        X = self.inputs.of(evaluator)
        if evaluator.needs_pool:
            masked = np.full(X.shape[0], -1 if self._task == "classification" else np.nan)
            masked[rows] = labels
            model = self.build(evaluator)
            if "shared" in signature(model.fit).parameters:
                return model.fit(X, masked, shared=self._shared)
            return model.fit(X, masked)
        try:
            return self._supervised(evaluator, X[rows], labels.copy())
        except ValueError as error:
            return self._on_repeated_labels(evaluator, X, rows, labels, error)

    def _supervised(self, evaluator: Evaluator, X: Matrix, labels: Array) -> Any:
        model = self.build(evaluator).fit(X, labels)
        if len(labels) < _FEW_LABELS:  # nearest neighbours miss their labels only when predicting
            model.predict(X[:1])
        return model

    def _on_repeated_labels(
        self, evaluator: Evaluator, X: Matrix, rows: Rows, labels: Array, error: ValueError
    ) -> Any:
        """Inner cross-validation, for one, needs several rows of each class."""
        rarest = len(labels)
        if self._task == "classification":
            rarest = np.unique(labels, return_counts=True)[1].min()
        copies = 2
        while copies <= _MOST_COPIES and rarest * copies < 2 * _FEW_LABELS:
            try:
                model = self._supervised(
                    evaluator, X[np.tile(rows, copies)], np.tile(labels, copies)
                )
            except ValueError:
                copies *= 2
            else:
                note("the model is given each label several times while it refuses so few")
                return model
        raise error


def constant_model(task: Task, labels: Array) -> Any:
    """Predicts the commonest class or the mean target; 0 without any label."""
    from sklearn.dummy import DummyClassifier, DummyRegressor

    known = labels if len(labels) else np.zeros(1, labels.dtype)
    model = DummyClassifier() if task == "classification" else DummyRegressor()
    return model.fit(np.zeros((len(known), 1)), known)


@dataclass(eq=False)
class Account:
    """Serves the pools of one selector or stopping rule, and keeps its clock.

    Whoever uses a model or a cached value is billed for it, even if another had it made.
    """

    learner: Learner
    cache: Cache
    stream: np.random.Generator
    make_terms: Callable[[], Matrix | None]
    used_model: bool = False
    """Until then, a selector's picks are the same under every evaluator."""

    @property
    def rng(self) -> np.random.Generator:
        return self.cache.rng or self.stream

    def cached(self, key: Hashable, build: Callable[[], T]) -> T:
        return self.cache.get(key, build)

    def terms(self) -> Matrix | None:
        return self.cache.get("albench.terms", self.make_terms)

    def new_model(self, evaluator: Evaluator) -> Any:
        self.used_model = True
        return self.learner.build(evaluator)

    def fit(self, evaluator: Evaluator, rows: Rows, labels: Array) -> Any:
        self.used_model = True
        model = self.learner.fit(evaluator, rows, np.asarray(labels))
        return self.learner.inputs.on_features(evaluator, model)

    def model(self, evaluator: Evaluator, rows: Rows, labels: Array) -> Any:
        self.used_model = True
        began, fit = perf_counter(), self.learner.current(evaluator, rows, labels)
        if id(self) not in fit.paid_by:
            fit.paid_by.add(id(self))
            self.cache.bill(max(0, fit.seconds - (perf_counter() - began)))
        return self.learner.inputs.on_features(evaluator, fit.model)
