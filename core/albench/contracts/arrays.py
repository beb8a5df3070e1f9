"""Sharing arrays safely."""

from collections.abc import Iterator
from typing import Any, TypeVar

import numpy as np

from albench.contracts.types import Array, Rows

T = TypeVar("T")


def arrays_in(value: Any) -> Iterator[Array]:
    """The arrays that make up an array, a sparse matrix or a tuple of them."""
    if isinstance(value, np.ndarray):
        yield value
    elif isinstance(value, tuple):
        for part in value:
            yield from arrays_in(part)
    elif hasattr(value, "indptr"):
        value.sum_duplicates()  # SciPy would otherwise sort it in place later
        yield from (value.data, value.indices, value.indptr)


def freeze(value: T) -> T:
    """Make the arrays in a value read-only, in place."""
    for array in arrays_in(value):
        array.setflags(write=False)
    return value


def take(X: Any, rows: Rows) -> Any:
    """Rows by position, whatever a DataFrame's index says."""
    return X.iloc[rows] if hasattr(X, "iloc") else X[rows]
