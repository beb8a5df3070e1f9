"""The scenario contract."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from albench.contracts.arrays import take
from albench.contracts.types import Array, Matrix, Rows, Task


@dataclass(frozen=True, eq=False)
class Part:
    """The pool or the test set of one repeat, before its features are prepared."""

    X: Any
    """A matrix, or a DataFrame of float, category and text columns."""
    y: Array
    """The true labels. A scenario must not change them."""
    outsiders: Array
    """Whether each row is of no wanted class, so that every annotator abstains on it."""
    rows: Rows
    """Each row's position in the data."""
    task: Task
    """``classification`` or ``regression``."""
    _prepare: Callable[[Any], Matrix]

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, places: Rows) -> "Part":
        """These rows of the part, in this order. A row may be named several times."""
        return replace(
            self,
            X=take(self.X, places),
            y=self.y[places],
            outsiders=self.outsiders[places],
            rows=self.rows[places],
        )

    def prepared(self) -> Matrix:
        """``X`` as a scaled matrix, for a scenario that needs distances."""
        return self._prepare(self.X)


class Scenario(ABC):
    """Makes a pool differ from the clean one, as real pools do."""

    @abstractmethod
    def apply(
        self, pool: Part, test: Part | None, rng: np.random.Generator
    ) -> tuple[Part, Part | None]:
        """Return the new pool and test set.

        Make them with ``take``, or with ``dataclasses.replace`` of ``X`` or ``outsiders``.
        Keep the pool shuffled, and leave outsiders out of the test set. ``test`` is None under a
        goal that scores the pool. Raise ``InputError`` for data that it cannot serve.
        """
