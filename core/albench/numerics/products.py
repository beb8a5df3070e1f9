"""Matrix products on all cores."""

import numpy as np

from albench.contracts.types import Array
from albench.numerics.threads import blas_threads, in_parallel

_READ_COST = 16
"""Fetching a number from memory takes about as long as this many multiplications."""
_PART_COST = 2**24
"""A part's work, in multiplications: about a millisecond."""
_SHORTEST_PART = 256
_MOST_PARTS = 16


def product(A: Array, B: Array) -> Array:
    """``A @ B`` for dense matrices and vectors. A large one is shared out in strips."""
    rows, columns = len(A) if A.ndim == 2 else 1, B.shape[1] if B.ndim == 2 else 1
    cost = rows * B.size + _READ_COST * (A.size + B.size + rows * columns)
    length = max(rows, columns)
    most = min(cost // _PART_COST, length // _SHORTEST_PART, _MOST_PARTS)
    if most < 2:
        return np.asarray(A @ B)
    if A.shape == B.shape[::-1] and A.ctypes.data == B.ctypes.data:
        with blas_threads(cost / 2):  # taken whole, A @ A.T is half the work
            return np.asarray(A @ B)
    count = 1 << (most.bit_length() - 1)  # a power of two divides evenly among the usual cores
    parts = [slice(k * length // count, (k + 1) * length // count) for k in range(count)]
    table = np.empty(A.shape[:-1] + B.shape[1:], np.result_type(A, B))
    if rows >= columns:
        in_parallel(lambda part: np.matmul(A[part], B, out=table[part]), parts)
    else:
        in_parallel(lambda part: np.matmul(A, B[:, part], out=table[..., part]), parts)
    return table
