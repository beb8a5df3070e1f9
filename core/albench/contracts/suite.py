"""The suite contract."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar


@dataclass(frozen=True)
class Member:
    """One data set of a suite."""

    name: str
    """Its name in results."""
    dataset: str
    """A spec, as for ``-d``."""
    kind: str = "table"
    """What its rows are, such as ``table``, ``text``, ``image`` or ``embedding``."""
    held_out: bool = False
    """Whether it is kept for final claims, so that nothing may be tuned on it."""
    embed: str | None = None
    """The model that embeds it, as for ``--embed``."""


@dataclass(frozen=True)
class References:
    """The results that ship with a suite: ``albench record`` makes them, ``rank`` uses them."""

    folder: Path
    """Where the results are kept. Put it within your package, so that it is installed too."""
    selectors: Sequence[str]
    """The specs of the selectors to record. ``random`` is always recorded."""
    evaluators: Sequence[str] = ("logistic", "rbf-svm")
    """The models to score. If a selector cannot query one of them, for example because it has no
    probabilities, it queries the first instead."""
    repeats: int = 3
    """How many splits of each data set are recorded."""
    version: int = 1
    """Raise it whenever the suite's sets, budgets or starts change."""
    sample: str | None = None
    """The small member that ``albench check`` reruns. Default: the first."""


class Suite(ABC):
    """Data sets, budgets and starts that are fixed together, so that results compare."""

    budgets: ClassVar[Sequence[int]]
    """Each data set gets those of these budgets that are within three quarters of its pool."""
    initial: ClassVar[Sequence[int]] = (0,)
    """The numbers of starting labels. Each of them is run."""
    references: ClassVar[References | None] = None
    """The results that ship with the suite, if any. ``albench rank`` needs them."""

    @abstractmethod
    def members(self) -> Sequence[Member]:
        """Return the data sets, with distinct names, and the same on every call."""
