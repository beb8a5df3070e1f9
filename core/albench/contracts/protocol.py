"""The protocol contract."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from albench.contracts.dataset import Data
from albench.contracts.seeds import stream
from albench.contracts.types import Rows


@dataclass(frozen=True)
class Draw:
    """Names one repeat of a study: all that a split may depend on besides the data."""

    seed: int
    """The study's ``--seed``."""
    repeat: int
    """The repeat's number, counted from 0."""

    def rng(self) -> np.random.Generator:
        """A new generator for this repeat's split."""
        return stream(self.seed, self.repeat, "split")


@dataclass(frozen=True, eq=False)
class Split:
    """The role of each row in one repeat, as positions in the data."""

    pool: Rows
    """Rows that may be labelled. Shuffle them: files are often sorted by class."""
    test: Rows | None
    """Rows to score on. None scores on whatever is still unlabelled in the pool."""
    start: Rows | None = None
    """Pool rows that start labelled. None leaves that to the study's ``initial``."""


class Protocol(ABC):
    """Divides data into pool, test and starting rows."""

    @abstractmethod
    def split(self, data: Data, draw: Draw) -> Split:
        """Split one repeat. ``data.y`` holds class numbers from 0, or regression targets."""
