"""The selector contract."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from albench.contracts.pool import Pool
from albench.contracts.types import Array, Rows
from albench.errors import Skip


class Selector(ABC):
    """Chooses which rows to label next.

    Subclass it as a dataclass: the typed fields are the parameters, and the docstring's first
    line is the summary. Each cell of a study gets a fresh instance, which may keep state
    between rounds.
    """

    needs_labels: ClassVar[bool] = False
    """If true, ``start`` is called in place of ``select`` until a model can be fitted."""
    regression: ClassVar[bool] = True
    """Whether it works on regression targets as well as on classes."""
    sparse: ClassVar[bool] = False
    """Whether it accepts a CSR array as ``pool.X``. Small sparse data is made dense anyway."""
    afresh: ClassVar[bool] = False
    """If true, it starts over at each budget, instead of adding to its earlier picks."""
    asks_again: ClassVar[bool] = False
    """If true, an answered row stays a candidate while some annotator can still be asked."""

    @abstractmethod
    def select(self, pool: Pool, n: int) -> Rows:
        """Return ``n`` distinct members of ``pool.candidates``, best first."""

    def start(self, pool: Pool, n: int) -> Rows:
        """Choose without labels. By default, take the rows that ``random`` takes."""
        ranks = pool.priority[pool.candidates]
        if self.asks_again:  # the rows that were asked about least come first
            asked = np.bincount(pool.answers.rows, minlength=len(pool.priority))[pool.candidates]
            ranks = ranks + asked * (pool.priority.max() + 1)
        first = np.argpartition(ranks, min(n, len(ranks)) - 1)[:n]
        return pool.candidates[first[np.argsort(ranks[first])]]

    def annotators(self, pool: Pool, rows: Rows) -> Rows | None:
        """Whom to ask about the rows just chosen; see ``pool.available``.

        Return an annotator's number for each row. With None, the default, each row goes to an
        annotator who was asked about it least.
        """
        return None

    def scores(self, pool: Pool) -> Array:
        """Optional: each candidate's gain, at least 0, which ``per-cost`` divides by its cost."""
        raise Skip("has no scores")
