"""The contract of a named study."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from albench.contracts.chart import Chart
from albench.contracts.sheet import Sheet


@dataclass(frozen=True)
class Figure:
    """Charts that are saved side by side, under a name for their file."""

    name: str
    """The name of the figure's file, without its ending."""
    panels: Sequence[Chart]
    """The charts, in order."""


class Reproduction(ABC):
    """A named study for ``albench reproduce``."""

    repeats: ClassVar[int] = 10
    """The default for ``--repeats``."""
    datasets: ClassVar[Sequence[str]] = ()
    """The default for ``-d``. Leave it empty if the study is tied to its data."""

    @abstractmethod
    def run(self, bench: Any) -> Iterator[Sheet | Figure | str]:
        """Compare on the ``albench.Bench``, and yield the tables, figures and sentences to show."""
