"""The evaluator contract."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from albench.contracts.types import Task


class Evaluator(ABC):
    """Makes the model that is trained on the chosen rows and scored."""

    needs_pool: ClassVar[bool] = False
    """``fit`` gets every pool row, unlabelled ones marked -1 (NaN in regression)."""

    @abstractmethod
    def build(self, task: Task, seed: int) -> Any:
        """Return an unfitted scikit-learn estimator, or raise ``Skip`` for an unsuited task."""
