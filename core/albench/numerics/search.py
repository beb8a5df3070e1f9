"""Exact search for the nearest rows of one matrix to those of another, by matrix products.

Rows are ranked by their *closeness* ``q·r - ‖r‖²/2``, which is ``(‖q‖² - distance²) / 2``.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from albench.contracts.types import Array, Matrix, Rows
from albench.numerics.distances import inner, squared_norms
from albench.numerics.memory import blocks
from albench.numerics.threads import in_parallel
from albench.numerics.ties import TOLERANCE


def nearest_rows(Q: Matrix, R: Matrix, k: int, itself: Rows | None = None) -> tuple[Rows, Array]:
    """The k nearest rows of R to each row of Q, and their squared distances; shape (rows, k).

    The earliest row wins a tie. ``itself`` names a row of R to leave out for each query, or -1.
    """
    norms, halves = squared_norms(Q), squared_norms(R) / 2
    itself = np.full(len(norms), -1) if itself is None else itself
    screen = (
        None if sparse.issparse(Q) or sparse.issparse(R) else _screening(R, halves, norms.max())
    )
    R = R.tocsc() if sparse.issparse(R) else R  # or every product would convert it
    found, squares = np.empty((len(norms), k), np.intp), np.empty((len(norms), k))

    def search(block: slice) -> None:
        part, lengths = Q[block], norms[block]
        pairs = screen(part, lengths, k, itself[block]) if screen else None
        if pairs is not None and len(pairs[0]) < 4 * k * len(lengths):
            rows, columns = pairs
            closeness = np.vecdot(part[rows], R[columns]) - halves[columns]
        else:  # sparse rows, or so many near ties that a table is quicker than pair by pair
            table = inner(part, R)
            table -= halves
            rows, columns = _contenders(table, lengths, k, itself[block], 0)
            closeness = table[rows, columns]
        values = np.maximum(lengths[rows] - 2 * closeness, 0)
        best = _smallest(values, rows, lengths, k)
        found[block], squares[block] = columns[best], values[best]

    in_parallel(search, blocks(len(norms), 4 * len(halves)), "Comparing rows")
    return found, squares


def _screening(
    R: Array, halves: Array, longest: float
) -> Callable[[Array, Array, int, Rows], tuple[Rows, Rows]]:
    """``_contenders`` in single precision, which is twice as fast, with room for its rounding."""
    unit = max(longest, 2 * halves.max()) or 1
    rounding = 4 * (R.shape[1] + 4) * float(np.finfo(np.float32).eps)

    def single(X: Array, last: Array | float) -> Array:
        joined = np.empty((len(X), X.shape[1] + 1), np.float32)
        np.multiply(X, unit**-0.5, out=joined[:, :-1], casting="same_kind")
        joined[:, -1] = last
        return joined

    others = single(R, -halves / unit)
    # Tiny products round to zero in single precision. Adding 1e-30 to the norms leaves room for
    # that error even where a query's own norm is zero.
    return lambda Q, norms, k, itself: _contenders(
        single(Q, 1) @ others.T, norms / unit + 1e-30, k, itself, rounding
    )


def _contenders(
    closeness: Array, norms: Array, k: int, itself: Rows, rounding: float
) -> tuple[Rows, Rows]:
    """The few entries of each row that may be among its k largest, without sorting the rest.

    A row's entries are cut into groups. The k-th largest of the groups' maxima is quick to find,
    and no entry below it can be among the k largest.
    """
    present = np.flatnonzero(itself >= 0)
    closeness[present, itself[present]] = -np.inf
    (n, m), width = closeness.shape, max(128, 4 * k)
    maxima = closeness
    if m >= 2 * width:
        maxima = closeness[:, : m - m % width].reshape(n, -1, width).max(axis=1)
    floor = np.partition(maxima, -k, axis=1)[:, -k]
    squares = np.abs(norms - 2 * floor)
    floor -= _slack(squares, norms) + rounding * (squares + norms)
    rows, columns = np.divmod(np.flatnonzero(closeness >= floor[:, None]), m)
    return rows, columns


def _smallest(values: Array, rows: Rows, norms: Array, k: int) -> Rows:
    """The places of each row's k smallest values, in order."""
    firsts = np.searchsorted(rows, np.arange(len(norms)))[:, None] + np.arange(k)
    order = np.lexsort((values, rows))
    kth = values[order[firsts[:, -1]]]
    tied = np.abs(values - kth[rows]) <= _slack(kth, norms)[rows]
    if tied.sum() > len(kth):
        order = np.lexsort((np.where(tied, kth[rows], values), rows))  # a stable sort
    return np.asarray(order[firsts])


def _slack(squares: Array, norms: Array) -> Array:
    return np.asarray(TOLERANCE * squares + 1e-13 * norms)
