"""Arrays and sparse matrices in every layout, brought to one."""

from typing import Any

import numpy as np
from scipy import sparse

from albench.contracts.types import Array, Matrix
from albench.errors import InputError
from albench.preparation.limits import require_room

SMALL_CELLS = 20_000_000
"""Sparse input with at most this many cells is made dense, which every selector accepts."""
LARGEST = 1e100
"""Beyond this, sums of squares are not safe."""
_FAR = 1e15
"""Beside a value this many times their size, a column's other values vanish in rounding."""
_VERY_WIDE = 100_000


def as_matrix(X: Any) -> Matrix:
    """A finite float64 matrix: C-ordered, or CSR if large and sparse. It may share X's memory."""
    if sparse.issparse(X):
        matrix = sparse.csr_array(X, dtype=np.float64, copy=True)
        matrix.sum_duplicates()
        matrix = matrix if has_mostly_empty_columns(matrix) else _dense_if_small(matrix)
    else:
        if hasattr(X, "shape"):
            require_room(X.shape, "This data")
        matrix = _dense(X)
    if 0 in matrix.shape:
        raise InputError(f"X is empty: its shape is {matrix.shape}.")
    check_magnitudes(matrix)
    return matrix


def _dense(X: Any) -> Matrix:
    try:
        if np.iscomplexobj(X):
            raise TypeError("it holds complex ones")
        array = np.ascontiguousarray(X, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"X must hold numbers ({error}). Pass a DataFrame for text.") from error
    return array.reshape(len(array), -1) if array.size else array


def _dense_if_small(X: Matrix) -> Matrix:
    if X.shape[0] * X.shape[1] <= SMALL_CELLS:
        return X.toarray()
    X.indices, X.indptr = sparse.safely_cast_index_arrays(X)  # SVMs need int32
    return X


def has_mostly_empty_columns(X: Any) -> bool:
    """Sparse, very wide, and with more columns than values, as hashed features are."""
    return bool(sparse.issparse(X) and X.shape[1] > max(X.nnz, _VERY_WIDE))


class UsedColumns:
    """Keeps the columns in which a very wide sparse pool has values, at no cost for the others."""

    def __init__(self, pool: Matrix) -> None:
        self._used = np.union1d(pool.indices, [0])  # never none
        self._dense = pool.shape[0] * len(self._used) <= SMALL_CELLS

    def transform(self, X: Matrix) -> Matrix:
        entries = sparse.coo_array(X)
        columns = np.searchsorted(self._used, entries.col).clip(max=len(self._used) - 1)
        kept = self._used[columns] == entries.col
        places = entries.row[kept].astype(np.int32), columns[kept].astype(np.int32)
        narrow = sparse.csr_array((entries.data[kept], places), (X.shape[0], len(self._used)))
        return narrow.toarray() if self._dense else narrow


def check_magnitudes(X: Any) -> None:
    """Refuse, by row and column, a value of a matrix or typed table that would spoil the results.

    A table may have gaps; a matrix may not.
    """
    names = None
    if hasattr(X, "iloc"):
        numbers = X.select_dtypes("floating")
        names, X = numbers.columns, numbers.to_numpy(dtype=float)
    rows, columns, values = _entries_to_check(X, allow_gaps=names is not None)
    if not len(values):
        return
    sizes = abs(values)
    for bad, fault in (
        (~np.isfinite(sizes), ". Remove or replace it."),
        (sizes > LARGEST, f", above the limit of {LARGEST:g}. Replace it, or use a larger unit."),
        (
            sizes / _FAR > np.maximum(_usual_sizes(sizes, columns), 1),
            ", which dwarfs all else in that column. If it marks a gap, replace it.",
        ),
    ):
        if bad.any():
            first = bad.argmax()
            column = columns[first] if names is None else f"'{names[columns[first]]}'"
            raise InputError(
                f"X has {values[first]:g} in row {rows[first]}, column {column}{fault}"
            )


def _entries_to_check(X: Matrix, allow_gaps: bool) -> tuple[Array, Array, Array]:
    """The rows, columns and values of what is not 0, in the columns that hold a suspect value."""
    if sparse.issparse(X):
        entries = sparse.coo_array(X)
        suspect = entries.col[~(abs(entries.data) < _FAR)]
        kept = np.isin(entries.col, suspect) & (entries.data != 0)
        return entries.row[kept], entries.col[kept], entries.data[kept]
    least, greatest = (np.fmin, np.fmax) if allow_gaps else (np.minimum, np.maximum)
    largest = greatest(greatest.reduce(X, initial=0), -least.reduce(X, initial=0))
    suspect = np.flatnonzero(~(largest < _FAR))
    part = X[:, suspect]
    rows, columns = np.nonzero((part != 0) & ~(np.isnan(part) & allow_gaps))
    return rows, suspect[columns], part[rows, columns]


def _usual_sizes(sizes: Array, columns: Array) -> Array:
    """For each entry, the lower median of the distinct sizes in its column."""
    import pandas as pd

    distinct = pd.DataFrame({"column": columns, "size": sizes}).drop_duplicates()
    medians = distinct.groupby("column")["size"].quantile(0.5, interpolation="lower")
    return np.asarray(medians.reindex(columns))
