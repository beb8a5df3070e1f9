"""The goal contract."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from albench.contracts.pool import Pool, decision_values
from albench.contracts.types import Array, Matrix, Task
from albench.errors import Skip


@dataclass(frozen=True, eq=False)
class Target:
    """What a goal may know about a data set's labels when it chooses its metrics."""

    task: Task
    """``classification`` or ``regression``."""
    counts: Array
    """How many rows each class has; empty in regression."""
    positive: int | None
    """The class that the user named, or else the one that the goal chose."""


@dataclass(frozen=True, eq=False, repr=False)
class Checkpoint:
    """A campaign at the moment of scoring. The model is trained only if a metric uses it."""

    truth: Array
    """The clean label of each pool row; -1 or NaN for an outsider."""
    X: Matrix
    """The rows to score a model on: the test set, or else the pool's rows not yet asked about."""
    y: Array
    """The clean labels of ``X``."""
    target: Target
    """The task, the sizes of the classes and the positive class."""
    _pool: Callable[[], Pool]
    _learn: Callable[[], Any]

    @cached_property
    def pool(self) -> Pool:
        """The answers so far, as a selector sees them."""
        return self._pool()

    @cached_property
    def model(self) -> Any:
        """The model of the answers so far. Before two classes are known, it predicts a constant."""
        return self._learn()

    @cached_property
    def predicted(self) -> Array:
        """The model's prediction for each row of ``X``."""
        return np.ravel(self.model.predict(self.X))

    @cached_property
    def proba(self) -> Array:
        """The model's class probabilities for ``X``; shape (rows, all classes).

        A class without a label yet gets 1 / (labels + classes).
        """
        if not hasattr(self.model, "predict_proba"):
            raise Skip("the metric needs probabilities, which the model lacks")
        classes, seen = len(self.target.counts), self.pool.classes
        share = 1 / (len(self.pool.labels) + classes)
        known = self.model.predict_proba(self.X) * (1 - share * (classes - len(seen)))
        return self._with_unseen_classes(known, share)

    @cached_property
    def decision(self) -> Array:
        """The model's class scores for ``X``; shape (rows, all classes).

        They are its decision values, or else its probabilities, or else 1 for the predicted class.
        A class without a label yet scores lowest.
        """
        if hasattr(self.model, "decision_function"):
            known = decision_values(self.model, self.X)
        elif hasattr(self.model, "predict_proba"):
            known = self.model.predict_proba(self.X)
        else:
            known = (self.predicted[:, None] == self.pool.classes).astype(float)
        return self._with_unseen_classes(known, known.min() - 1)

    def _with_unseen_classes(self, known: Array, others: float) -> Array:
        table = np.full((len(known), len(self.target.counts)), others)
        table[:, self.pool.classes] = known
        return table


@dataclass(frozen=True)
class Metric:
    """One number that is measured at a checkpoint, and how to read it."""

    name: str
    """Its name in ``curves.csv`` and for ``--metric``."""
    measure: Callable[[Checkpoint], float]
    """The function that works the number out."""
    higher_is_better: bool = True
    """False for an error or a loss."""
    percent: bool = False
    """Whether it is a fraction, to be shown in percent."""
    title: str = ""
    """Its name in a sentence, if that is not ``name`` with spaces for underscores."""


class Goal(ABC):
    """What the labels are for: decides what is scored, and what suits that by default."""

    seeks_positive: ClassVar[bool] = False
    """Whether the aim is to find one class, which selectors see as ``pool.positive``."""
    scores_model: ClassVar[bool] = True
    """False if its metrics look at the answers alone."""
    protocol: ClassVar[str] = "holdout"
    """The default of ``--protocol`` under this goal."""
    selectors: ClassVar[Sequence[str]] = ("auto",)
    """The default of ``-s`` under this goal."""
    stops: ClassVar[Sequence[str]] = ()
    """The default of ``--stop`` under this goal."""
    budgets: ClassVar[str | None] = None
    """The default of ``--budgets`` under this goal. None lets albench choose."""

    @abstractmethod
    def metrics(self, target: Target) -> Sequence[Metric | str]:
        """What is recorded at every budget; the verdict rests on the first by default.

        A string names a metric as ``--metric`` does. Raise ``InputError`` for an unsuited target.
        """

    def totals(self, target: Target) -> Sequence[Metric]:
        """What is measured once, at the curve's end. NaN means that it is not defined there."""
        return ()

    def positive(self, counts: Array) -> int | None:
        """The positive class, unless the user names one. By default, the rarer of two."""
        return int(counts[1] <= counts[0]) if len(counts) == 2 else None

    def batch(self, answered: int) -> int | None:
        """How many questions the next round has, unless the user sets ``--batch``.

        None, the default, lets a round run up to the next budget.
        """
        return None
