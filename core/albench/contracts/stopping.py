"""The contract of a stopping rule."""

from abc import ABC, abstractmethod
from typing import ClassVar

from albench.contracts.pool import Pool


class StoppingRule(ABC):
    """Says when further labels are not worth their price, from the log and the pool alone.

    Subclass it as a dataclass. Each curve gets a fresh instance, which may keep state.
    """

    needs_positive: ClassVar[bool] = False
    """Whether it works only under a goal that seeks a positive class."""
    regression: ClassVar[bool] = False
    """Whether it works on regression targets as well as on classes."""

    @abstractmethod
    def should_stop(self, pool: Pool) -> bool:
        """Called after every round, until it first says yes.

        If it calls ``pool.model()`` before a model can be fitted, that counts as a no.
        """
