"""What a selector or a stopping rule may see."""

import hashlib
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol, TypeVar

import numpy as np

from albench.contracts.answers import Answers
from albench.contracts.arrays import freeze
from albench.contracts.evaluator import Evaluator
from albench.contracts.types import Array, Matrix, Rows, Task
from albench.errors import ColdStart, Skip

T = TypeVar("T")


class Services(Protocol):
    """The work that a campaign does for its pools: training, caching and drawing."""

    @property
    def rng(self) -> np.random.Generator: ...
    def cached(self, key: Hashable, build: Callable[[], T]) -> T: ...
    def terms(self) -> Matrix | None: ...
    def new_model(self, evaluator: Evaluator) -> Any: ...
    def fit(self, evaluator: Evaluator, rows: Rows, labels: Array) -> Any: ...
    def model(self, evaluator: Evaluator, rows: Rows, labels: Array) -> Any: ...


@dataclass(frozen=True, eq=False, repr=False)
class Pool:
    """The rows to choose from and the answers bought so far. Read-only.

    It holds no hidden label and no test row. All indices refer to ``X``.
    """

    X: Matrix
    """Every pool row, prepared and scaled; shape (rows, features)."""
    labeled: Rows
    """The rows that have a label, in the order in which they got their first."""
    labels: Array
    """The labels of ``labeled``: class numbers, or regression targets. Several answers about a
    row are merged into one label. Like any answer, a label may be wrong."""
    candidates: Rows
    """The rows that may be chosen, ascending."""
    task: Task
    """``classification`` or ``regression``."""
    priority: Rows
    """A seeded rank for each row, the same for all selectors. In a tie the lowest wins."""
    answers: Answers
    """The log behind ``labels``, abstentions included."""
    pending: Rows
    """The rows that were chosen and still wait for their answer, ascending."""
    costs: Array
    """What each question costs; shape (rows, annotators). All 1 if budgets count questions."""
    n_classes: int | None
    """How many classes there are. A benchmark says so; a person who labels may not know."""
    positive: int | None
    """The class to find, under a goal that seeks one; else None."""
    _capacity: Array
    _evaluator: Evaluator
    _services: Services
    _subsets: tuple[Rows, ...] = ()
    _scope: Hashable = ()

    def __post_init__(self) -> None:
        freeze((self.X, self.labeled, self.labels, self.candidates, self.priority, self.costs))

    @property
    def rng(self) -> np.random.Generator:
        """The selector's own random stream; within ``cached``, the stream of that key."""
        return self._services.rng

    @cached_property
    def classes(self) -> Array:
        """The classes seen so far, ascending; empty in regression."""
        return freeze(np.unique(self.labels if self.task == "classification" else self.labels[:0]))

    @cached_property
    def available(self) -> Array:
        """Whether each annotator can still be asked about each row; shape (rows, annotators)."""
        left = self._capacity.astype(float)
        np.subtract.at(left, (self.answers.rows, self.answers.annotators), 1)
        return freeze(left > 0)

    @property
    def has_model(self) -> bool:
        """Whether a model can be fitted: that takes two classes, or two regression targets."""
        return len(self.classes if self.task == "classification" else self.labels) >= 2

    def by_priority(self, rows: Rows | None = None) -> Rows:
        """These rows, or all, shuffled by ``priority``: an order that ignores the file's."""
        return np.argsort(self.priority) if rows is None else rows[np.argsort(self.priority[rows])]

    def cached(self, key: Hashable, build: Callable[[], T]) -> T:
        """Call ``build()`` once for all rounds and selectors that ask for ``key``.

        The value must depend on ``X`` and the key alone, never on labels. Make the key of
        strings, numbers and tuples. Arrays come back read-only.
        """
        return self._services.cached((self._scope, key), build)

    def terms(self) -> Matrix | None:
        """TF-IDF of the words and word pairs in each row, as a CSR array; None without text."""
        terms = self._services.terms()
        for rows in self._subsets if terms is not None else ():
            terms = terms[rows]  # type: ignore[index]
        return terms

    def subset(self, rows: Rows) -> "Pool":
        """The pool of these rows alone, which must ascend and include every labelled row."""
        place = np.full(len(self.priority), -1)  # each row's position in the subset, if it has one
        place[rows] = np.arange(len(rows))
        scope = hashlib.sha256(place.tobytes()).hexdigest()  # keeps each subset's cache apart
        answers = self.answers[place[self.answers.rows] >= 0]
        return replace(
            self,
            X=self.cached(("albench.subset", scope), lambda: self.X[rows]),
            labeled=place[self.labeled],
            candidates=(inside := place[self.candidates])[inside >= 0],
            priority=self.priority[rows],
            answers=replace(answers, rows=place[answers.rows]),
            pending=(waiting := place[self.pending])[waiting >= 0],
            costs=self.costs[rows],
            _capacity=self._capacity[rows],
            _subsets=(*self._subsets, rows),
            _scope=(self._scope, scope),
        )

    def narrowed(self, candidates: Rows, pending: Rows | None = None) -> "Pool":
        """The same pool with fewer candidates, and perhaps more rows pending.

        It keeps the predictions that this one has made.
        """
        pending = self.pending if pending is None else pending
        pool = replace(self, candidates=candidates, pending=pending)
        vars(pool).update(vars(self) | vars(pool))  # copies the cached properties
        return pool

    def with_model(self, evaluator: Evaluator | None) -> "Pool":
        """The same pool, querying another evaluator's model. None changes nothing."""
        return self if evaluator is None else replace(self, _evaluator=evaluator)

    def new_model(self) -> Any:
        """An unfitted estimator of the kind that answers ``proba`` and ``decision``."""
        return self._services.new_model(self._evaluator)

    def fit(self, rows: Rows, labels: Array) -> Any:
        """A new model, trained on these rows with these labels.

        A model that learns from unlabelled rows gets the rest of the pool too. One that uses the
        terms of a text looks them up, so that it takes rows of ``X`` like any other.
        """
        return self._services.fit(self._evaluator, self._in_full_pool(np.asarray(rows)), labels)

    def model(self) -> Any:
        """The current model, fitted to the labelled rows on demand and once."""
        if not self.has_model:
            raise ColdStart
        return self._services.model(self._evaluator, self._in_full_pool(self.labeled), self.labels)

    def proba(self) -> Array:
        """Class probabilities of every row; shape (rows, classes).

        Raises ``Skip`` if the model has none.
        """
        if not hasattr(self.model(), "predict_proba"):
            raise Skip("needs class probabilities, which the model lacks")
        return self._proba

    def decision(self) -> Array:
        """Class scores of every row; shape (rows, classes), for two classes too.

        They are the model's decision values or, if it has none, its probabilities.
        """
        return self._decision if hasattr(self.model(), "decision_function") else self.proba()

    def embedding(self) -> Matrix:
        """Every row as the current model sees it, if it has a method ``embed``; else ``X``."""
        return self._embedding if self.has_model and hasattr(self.new_model(), "embed") else self.X

    def _in_full_pool(self, rows: Rows) -> Rows:
        """These rows' positions in the pool of which this one is a subset."""
        for subset in reversed(self._subsets):
            rows = subset[rows]
        return rows

    @cached_property
    def _proba(self) -> Array:
        return freeze(np.asarray(self.model().predict_proba(self.X)))

    @cached_property
    def _decision(self) -> Array:
        return freeze(decision_values(self.model(), self.X))

    @cached_property
    def _embedding(self) -> Matrix:
        return freeze(self.model().embed(self.X))


def decision_values(model: Any, X: Matrix) -> Array:
    """A column for each class; scikit-learn gives only one for two classes."""
    scores = np.asarray(model.decision_function(X))
    return np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
