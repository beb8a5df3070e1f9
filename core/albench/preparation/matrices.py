"""Arrays and sparse matrices in every layout, brought to one."""

from typing import Any

import numpy as np
from scipy import sparse

from albench.contracts.types import Matrix
from albench.errors import InputError
from albench.numerics import require_memory
from albench.preparation.limits import require_room

SMALL_CELLS = 20_000_000
"""Sparse input with at most this many cells is made dense, which every selector accepts."""


def as_matrix(X: Any) -> Matrix:
    """A finite float64 matrix: C-ordered, or CSR if large and sparse. It may share X's memory."""
    if hasattr(X, "shape") and not sparse.issparse(X):
        require_room(X.shape, "This data")
    if sparse.issparse(X) and X.shape[0] * X.shape[1] > SMALL_CELLS:
        matrix = sparse.csr_array(X, dtype=np.float64, copy=True)
        matrix.sum_duplicates()
        require_memory(
            64 * matrix.shape[1],
            f"Data with {matrix.shape[1]:,} columns",
            "Number its columns without gaps.",
        )
        matrix.indices, matrix.indptr = sparse.safely_cast_index_arrays(matrix)  # SVMs need int32
    else:
        matrix = _dense(X.toarray() if sparse.issparse(X) else X)
    if not np.isfinite(matrix.sum()):
        bad = sparse.coo_array(matrix)
        first = np.argmax(~np.isfinite(bad.data))
        raise InputError(
            f"X has {bad.data[first]} in row {bad.row[first]}, column {bad.col[first]}. "
            "Remove or replace it."
        )
    return matrix


def _dense(X: Any) -> Matrix:
    try:
        if np.iscomplexobj(X):
            raise TypeError("it holds complex ones")
        array = np.ascontiguousarray(X, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"X must hold numbers ({error}). Pass a DataFrame for text.") from error
    if array.size == 0:
        raise InputError(f"X is empty: its shape is {array.shape}.")
    return array.reshape(len(array), -1)
