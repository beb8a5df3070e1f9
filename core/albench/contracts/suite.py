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
    """Nothing may be tuned on it."""
    embed: str | None = None
    """The model that embeds it, as for ``--embed``."""


@dataclass(frozen=True)
class References:
    """The results that ship with a suite: ``albench record`` makes them, ``rank`` uses them."""

    folder: Path
    """Where they lie; within the package, so that they are installed with it."""
    selectors: Sequence[str]
    """Specs. ``random`` is always one of them."""
    evaluators: Sequence[str] = ("logistic", "rbf-svm")
    """A selector that refuses one, as for its lack of probabilities, queries the first instead."""
    repeats: int = 3
    version: int = 1
    """Raise it whenever the suite's sets, budgets or starts change."""
    sample: str | None = None
    """The small member that ``albench check`` reruns. Default: the first."""


class Suite(ABC):
    """Data sets, budgets and starts that are fixed together, so that results compare."""

    budgets: ClassVar[Sequence[int]]
    """Each data set gets those that stay within three quarters of its pool."""
    initial: ClassVar[Sequence[int]] = (0,)
    """The numbers of starting labels, which are swept."""
    references: ClassVar[References | None] = None

    @abstractmethod
    def members(self) -> Sequence[Member]:
        """The same on every call, with distinct names."""
