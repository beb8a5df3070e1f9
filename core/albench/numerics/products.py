"""Matrix products on all cores."""

import numpy as np
from scipy import sparse

from albench.contracts.types import Array, Matrix
from albench.numerics.threads import blas_threads, in_parallel

_READ_COST = 16
"""Fetching a number from memory takes about as long as this many multiplications."""
_PART_COST = 2**24
"""A part's work, in multiplications: about a millisecond."""
_SHORTEST_PART = 256
_FEWEST_COLUMNS = 32
_MOST_PARTS = 16


def product(A: Matrix, B: Array) -> Array:
    """``A @ B`` for a dense matrix or vector B. A large product is shared out in strips."""
    if sparse.issparse(A):
        return _sparse_product(A, B)
    rows, columns = len(A) if A.ndim == 2 else 1, B.shape[1] if B.ndim == 2 else 1
    cost = rows * B.size + _READ_COST * (A.size + B.size + rows * columns)
    if cost < _PART_COST or len(parts := _parts(max(rows, columns), cost, _SHORTEST_PART)) < 2:
        return np.asarray(A @ B)
    if A.shape == B.shape[::-1] and A.ctypes.data == B.ctypes.data:
        with blas_threads(cost / 2):  # taken whole, A @ A.T is half the work
            return np.asarray(A @ B)
    table = np.empty(A.shape[:-1] + B.shape[1:], np.result_type(A, B))
    if rows >= columns:
        in_parallel(lambda part: np.matmul(A[part], B, out=table[part]), parts)
    else:
        in_parallel(lambda part: np.matmul(A, B[:, part], out=table[..., part]), parts)
    return table


def _sparse_product(A: Matrix, B: Array) -> Array:
    columns = B.shape[1] if B.ndim == 2 else 1
    if len(parts := _parts(columns, _READ_COST * A.nnz * columns, _FEWEST_COLUMNS)) < 2:
        return np.asarray(A @ B)
    table = np.empty((A.shape[0], columns), np.result_type(A.dtype, B))
    in_parallel(lambda part: np.copyto(table[:, part], A @ B[:, part]), parts)
    return table


def _parts(length: int, cost: int, shortest: int) -> list[slice]:
    """Their number is a power of two, which divides evenly among the usual numbers of cores."""
    most = int(min(cost // _PART_COST, length // shortest, _MOST_PARTS))
    count = 1 << max(most.bit_length() - 1, 0)
    return [slice(k * length // count, (k + 1) * length // count) for k in range(count)]
