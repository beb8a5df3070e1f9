"""The data set contract."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from albench.contracts.types import Kind, Rows, Task


@dataclass(frozen=True, eq=False)
class Data:
    """Rows and their labels, before any encoding or scaling."""

    X: Any
    """The rows, as an array, a sparse matrix or a DataFrame."""
    y: Any = None
    """The label of each row. None, NaN and blank text mean unlabelled. If ``y`` is left out, a
    DataFrame's label column is used."""
    task: Task | None = None
    """``classification`` or ``regression``. It is inferred from ``y`` when left out."""
    kind: Kind | None = None
    """``table`` if each column has its own unit, ``features`` if all share one scale. Inferred from
    the values when left out."""
    groups: Any = None
    """The group of each row. Rows of one group stay on one side of a split."""
    test: Rows | None = None
    """Positions of the rows that form a fixed test part."""
    files: Sequence[Path] | None = None
    """The image file behind each row, for ``--embed`` and for the output of ``select``."""
    costs: Any = None
    """What one answer about each row costs; above 0. Budgets then count cost, not questions."""
    answers: Any = None
    """What real annotators said, for the oracle ``recorded``; shape (rows, annotators). Spelt as
    ``y`` is, with None or NaN where an annotator gave no answer."""
    label: str | None = None
    """The column that a file's format makes the label, if no other is named or obvious."""
    amounts: Collection[str] = ()
    """Columns that a file declares to be measurements. As the label, one means regression."""
    first_index: int = 0
    """The number that a sparse file gives X's first column, so that two files can be aligned."""
    groups_are_copies: bool = False
    """Set by albench when it made the groups itself, from identical rows."""


class Dataset(ABC):
    """A named source of data. Subclass it as a dataclass; the fields are its parameters."""

    family: ClassVar[str | None] = None
    """Data sets of one family count once in a verdict across data sets. By default, all settings
    of one class are a family."""

    @abstractmethod
    def load(self) -> Data:
        """Return the same data on every call.

        If the data states ``y``, ``task`` and ``kind``, albench trusts it, and only leaves out
        columns that are named like identifiers. Otherwise it looks for mistyped labels and for
        columns that give the label away, as it does in a user's file.
        """
