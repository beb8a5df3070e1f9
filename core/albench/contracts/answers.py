"""The log of a campaign."""

from dataclasses import dataclass, field

import numpy as np

from albench.contracts.arrays import freeze
from albench.contracts.types import Array, Rows


def _no_integers() -> Rows:
    return np.empty(0, np.intp)


def _no_floats() -> Array:
    return np.empty(0)


@dataclass(frozen=True, eq=False)
class Answers:
    """The log: every answer so far, in the order of asking. Each array has an item per answer."""

    rounds: Rows = field(default_factory=_no_integers)
    """The round in which each answer was given, counted from 1. Starting labels have round 0."""
    rows: Rows = field(default_factory=_no_integers)
    """The pool row that each answer is about."""
    annotators: Rows = field(default_factory=_no_integers)
    """The number of the annotator who gave each answer."""
    labels: Array = field(default_factory=_no_floats)
    """Class numbers or regression targets, as floats; NaN where the annotator abstained."""
    costs: Array = field(default_factory=_no_floats)
    """What each answer cost."""

    def __post_init__(self) -> None:
        freeze(self._columns())

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, which: slice | Array) -> "Answers":
        """Some of the answers: by a slice, by positions or by a mask."""
        return Answers(*(column[which] for column in self._columns()))

    def __add__(self, later: "Answers") -> "Answers":
        return Answers(*map(np.concatenate, zip(self._columns(), later._columns(), strict=True)))

    @property
    def abstained(self) -> Array:
        """Whether each answer is an abstention."""
        return np.asarray(np.isnan(self.labels))

    def _columns(self) -> tuple[Array, ...]:
        return self.rounds, self.rows, self.annotators, self.labels, self.costs
