"""The contract of a named study."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from albench.contracts.chart import Chart
from albench.contracts.dataset import Data
from albench.contracts.sheet import Sheet

if TYPE_CHECKING:
    from albench.api.results import Results


@dataclass(frozen=True)
class Figure:
    """Charts that are saved side by side, under a name for their file."""

    name: str
    panels: Sequence[Chart]


class Bench(ABC):
    """What a study works with."""

    datasets: Sequence[str]
    """The user's ``-d``, or else the study's own."""

    @abstractmethod
    def compare(self, part: str = "", **arguments: Any) -> "Results":
        """``albench.compare`` with the user's repeats and machines, stored in the study's folder.

        A study that compares more than once names each ``part``, which gets a sub-folder.
        """

    @abstractmethod
    def load(self, dataset: str) -> Data:
        """A data set, with its classes numbered from 0."""


class Reproduction(ABC):
    """A named study for ``albench reproduce``."""

    repeats: ClassVar[int] = 10
    datasets: ClassVar[Sequence[str]] = ()
    """The default for ``-d``. Leave it empty if the study is tied to its data."""

    @abstractmethod
    def run(self, bench: Bench) -> Iterator[Sheet | Figure | str]:
        """Run the comparisons, and yield the tables, figures and sentences to show."""
