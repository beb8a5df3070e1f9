"""The memory that a data set takes while it is worked on."""

import math
from typing import Any

from scipy import sparse

from albench.numerics import require_memory

COPIES = 4
"""As float64, scaled, and two of a selector's own."""


def working_memory(X: Any) -> int:
    return int(COPIES * (12 * X.nnz if sparse.issparse(X) else 8 * X.size))


def require_room(shape: tuple[int, ...], what: str) -> None:
    """Refuse a dense matrix of this shape if it cannot be worked on."""
    size = " x ".join(f"{length:,}" for length in shape)
    require_memory(COPIES * 8 * math.prod(shape), f"{what} ({size})", "Use fewer rows or columns.")
