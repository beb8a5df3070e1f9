"""The evaluator contract."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, ClassVar

from albench.contracts.types import Matrix, Rows, Task

TERMS_LENGTH = 4.0
"""The Euclidean length of a row's TF-IDF weights under ``Evaluator.uses_terms``. For comparison,
the other features of a text have a length of about √10."""


class Evaluator(ABC):
    """Makes the model that is trained on the chosen rows and scored."""

    needs_pool: ClassVar[bool] = False
    """If true, the estimator's ``fit`` gets every pool row. Unlabelled rows have the label -1, or
    NaN in regression. If ``fit`` has a parameter ``shared``, it gets a ``Shared`` too."""
    uses_terms: ClassVar[bool] = False
    """If true, rows with free text come as a CSR array: first the features, and then the TF-IDF
    weights of words, word pairs and character n-grams."""

    @abstractmethod
    def build(self, task: Task, seed: int) -> Any:
        """Return an unfitted scikit-learn estimator, or raise ``Skip`` for an unsuited task."""


@dataclass(frozen=True, eq=False)
class Shared:
    """What a model shares with the selectors of its pool."""

    X: Matrix
    """Every pool row, as in ``Pool.X``."""
    priority: Rows
    """The order in which to break ties, as in ``Pool.priority``."""
    cached: Callable[[Hashable, Callable[[], Any]], Any]
    """Keeps work from one fit to the next, as ``Pool.cached`` does."""
