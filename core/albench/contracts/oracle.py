"""The oracle contract."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from albench.contracts.types import Array, Matrix, Task


@dataclass(frozen=True, eq=False, repr=False)
class Truth:
    """What an oracle knows about one repeat's pool. No selector ever sees it."""

    y: Array
    """Each row's true label."""
    outsiders: Array
    """Whether each row is of no wanted class. Every annotator abstains on such a row, so
    ``answer`` is not called for it."""
    task: Task
    """``classification`` or ``regression``."""
    classes: Array
    """The wanted classes, ascending; empty in regression."""
    costs: Array | None
    """The cost of each row, if the data has costs."""
    recorded: Array | None
    """The data's real answers; shape (rows, annotators), NaN where there is none."""
    _features: Callable[[], Matrix]

    @property
    def X(self) -> Matrix:
        """The prepared rows, as ``Pool.X``."""
        return self._features()


@dataclass(frozen=True, eq=False)
class Question:
    """One row, put to one annotator."""

    row: int
    """The row's position in the pool, and so in the arrays of ``Truth``."""
    annotator: int
    """The annotator's number, counted from 0."""
    times_asked: int
    """How often this annotator was asked about this row before."""
    _stream: Callable[["Question"], np.random.Generator]

    def rng(self) -> np.random.Generator:
        """A new generator that depends on the seed, the repeat and this question alone."""
        return self._stream(self)


class Oracle(ABC):
    """Stands in for the people who label: decides what a question costs and what comes back.

    Subclass it as a dataclass. Raise ``InputError`` in ``capacity`` for data that it cannot serve.
    """

    def capacity(self, truth: Truth) -> Array:
        """How many answers each annotator can give about each row; shape (rows, annotators).

        An array with one row holds for every row of the pool. By default there is one annotator,
        who can be asked without limit.
        """
        return np.full((1, 1), np.inf)

    def costs(self, truth: Truth) -> Array | None:
        """What each question costs, in a shape that broadcasts to (rows, annotators).

        None makes budgets count questions. By default, the data's own costs.
        """
        return None if truth.costs is None else truth.costs[:, None]

    def prepare(self, truth: Truth, rng: np.random.Generator) -> None:  # noqa: B027
        """Called once for each repeat, before any question. Work out and store any state here."""

    @abstractmethod
    def answer(self, truth: Truth, question: Question) -> float | None:
        """Return a class number or a regression target, or None to abstain.

        Draw from ``question.rng()`` and change no state, so that every selector gets the same
        answer to the same question.
        """
