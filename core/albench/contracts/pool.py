"""What a selector may see."""

import hashlib
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from time import perf_counter
from typing import Any, TypeVar

import numpy as np

from albench.contracts.cache import Cache, freeze
from albench.contracts.evaluator import Evaluator
from albench.contracts.types import Array, Matrix, Rows, Task
from albench.errors import ColdStart, Skip

T = TypeVar("T")


@dataclass(frozen=True, eq=False, repr=False)
class Pool:
    """The rows to choose from and the labels bought so far. Read-only.

    It holds no hidden label and no test row. All indices refer to ``X``.
    """

    X: Matrix
    """Every pool row, prepared and scaled; shape (rows, features)."""
    labeled: Rows
    """The rows whose labels are known, in the order in which they were bought."""
    labels: Array
    """The labels of ``labeled``: class numbers, or regression targets."""
    candidates: Rows
    """The rows that may be chosen, ascending."""
    task: Task
    priority: Rows
    """A seeded rank for each row, the same for all selectors. In a tie the lowest wins."""
    _rng: np.random.Generator
    _evaluator: Evaluator
    _model_seed: int
    _cache: Cache
    _scope: Hashable = ()
    _fit_seconds: list[float] = field(default_factory=list, init=False)

    def __post_init__(self) -> None:
        freeze((self.X, self.labeled, self.labels, self.candidates, self.priority))

    @property
    def rng(self) -> np.random.Generator:
        """The selector's own random stream; within ``cached``, the stream of that key."""
        return self._cache.rng or self._rng

    @cached_property
    def classes(self) -> Array:
        """The classes seen so far, ascending; empty in regression."""
        return freeze(np.unique(self.labels if self.task == "classification" else self.labels[:0]))

    @property
    def has_model(self) -> bool:
        """Whether there are labels enough for a model: two classes, or two targets."""
        return len(self.classes if self.task == "classification" else self.labels) >= 2

    def by_priority(self, rows: Rows | None = None) -> Rows:
        """These rows, or all, shuffled by ``priority``: an order that ignores the file's."""
        return np.argsort(self.priority) if rows is None else rows[np.argsort(self.priority[rows])]

    def cached(self, key: Hashable, build: Callable[[], T]) -> T:
        """Call ``build()`` once for all rounds and selectors that ask for ``key``.

        The value must depend on ``X`` and the key alone, never on labels. Make the key of
        strings, numbers and tuples. Arrays come back read-only.
        """
        return self._cache.get((self._scope, key), build)

    def subset(self, rows: Rows) -> "Pool":
        """The pool of these rows alone, which must ascend and include every labelled row."""
        place = np.full(len(self.priority), -1)
        place[rows] = np.arange(len(rows))
        scope = hashlib.sha256(place.tobytes()).hexdigest()
        return replace(
            self,
            X=self.cached(("albench.subset", scope), lambda: self.X[rows]),
            labeled=place[self.labeled],
            candidates=(inside := place[self.candidates])[inside >= 0],
            priority=self.priority[rows],
            _scope=(self._scope, scope),
        )

    def new_model(self) -> Any:
        """An unfitted estimator of the kind that answers ``proba`` and ``decision``."""
        self._cache.asked_for_model = True
        return self._unfitted()

    def with_model(self, evaluator: Evaluator | None) -> "Pool":
        """The same pool, querying another evaluator's model. None changes nothing."""
        return self if evaluator is None else replace(self, _evaluator=evaluator)

    def model(self) -> Any:
        """The current model, fitted to the labelled rows on demand and once."""
        self._cache.asked_for_model = True
        if not self.has_model:
            raise ColdStart
        if self._fit_seconds:  # fitted earlier for scoring: the selector pays for it too
            self._cache.bill(self._fit_seconds.pop())
        return self._model

    def proba(self) -> Array:
        """Class probabilities of every row; shape (rows, classes).

        Raises ``Skip`` if the model has none.
        """
        if not hasattr(self.model(), "predict_proba"):
            raise Skip(f"needs class probabilities, which {type(self._model).__name__} lacks")
        return self._proba

    def decision(self) -> Array:
        """Class scores of every row; shape (rows, classes), for two classes too.

        They are the model's decision values or, if it has none, its probabilities.
        """
        return self._decision if hasattr(self.model(), "decision_function") else self.proba()

    def _unfitted(self) -> Any:
        return self._evaluator.build(self.task, self._model_seed)

    def _model_for_scoring(self) -> Any:
        began = perf_counter()
        model = self._model
        self._fit_seconds.append(perf_counter() - began)
        return model

    @cached_property
    def _model(self) -> Any:
        if not self.has_model:
            from sklearn.dummy import DummyClassifier, DummyRegressor

            constant = DummyClassifier() if self.task == "classification" else DummyRegressor()
            return constant.fit(self.X[self.labeled], self.labels)
        if self._evaluator.needs_pool:
            masked = np.full(self.X.shape[0], -1 if self.task == "classification" else np.nan)
            masked[self.labeled] = self.labels
            return self._unfitted().fit(self.X, masked)
        return self._unfitted().fit(self.X[self.labeled], self.labels.copy())

    @cached_property
    def _proba(self) -> Array:
        return freeze(np.asarray(self._model.predict_proba(self.X)))

    @cached_property
    def _decision(self) -> Array:
        scores = np.asarray(self._model.decision_function(self.X))
        return freeze(np.column_stack([-scores, scores]) if scores.ndim == 1 else scores)
