"""Norms and distances, alike for dense and sparse rows."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from albench.contracts.types import Array, Matrix, Rows
from albench.numerics.memory import blocks, strips
from albench.numerics.products import product
from albench.numerics.threads import in_parallel

_CROWDED = 0.02
"""The share of pairs of rows that meet in a column, from which a dense product wins."""


def squared_norms(X: Matrix) -> Array:
    """Each row's squared length."""
    return np.asarray(X.power(2).sum(axis=1) if sparse.issparse(X) else np.vecdot(X, X))


def inner(A: Matrix, B: Matrix) -> Array:
    """``A @ B.T`` as a new dense array; shape (rows of A, rows of B)."""
    if sparse.issparse(B) and B.shape[0] == 1:
        B = B.toarray()
    if sparse.issparse(A) and sparse.issparse(B) and A.shape[1] <= A.nnz + B.nnz:
        return _sparse_inner(sparse.csr_array(A), sparse.csr_array(B))
    if not sparse.issparse(B):
        return product(A, B.T)
    table = A @ B.T
    return np.asarray(table.toarray() if sparse.issparse(table) else table)


def _sparse_inner(A: Matrix, B: Matrix) -> Array:
    """Columns that many rows fill are multiplied as dense ones, which is far quicker."""
    shares = [np.bincount(each.indices, minlength=A.shape[1]) / each.shape[0] for each in (A, B)]
    crowded = np.flatnonzero(shares[0] * shares[1] > _CROWDED)
    if not len(crowded):
        return np.asarray((A @ B.T).toarray())
    rest = np.flatnonzero((shares[0] * shares[1] > 0) & (shares[0] * shares[1] <= _CROWDED))
    table = (A[:, rest] @ B[:, rest].T).toarray()
    for part in blocks(len(crowded), A.shape[0] + B.shape[0]):
        table += product(A[:, crowded[part]].toarray(), B[:, crowded[part]].toarray().T)
    return np.asarray(table)


def squared_distances(A: Matrix, B: Matrix, norms: Array | None = None) -> Array:
    """Shape (rows of A, rows of B). What rounding cannot tell from zero is zero.

    Pass ``norms=squared_norms(A)`` to spare a pass over A in a loop.
    """
    norms = squared_norms(A) if norms is None else norms
    table, others = inner(A, -2 * B), squared_norms(B)

    def finish(part: slice) -> None:
        strip = table[part]
        strip += norms[part, None]
        strip += others
        strip[strip < 1e-13 * others] = 0

    in_parallel(finish, strips(*table.shape))
    return table


def total_variance(X: Matrix) -> float:
    """The mean squared distance of a row from the mean row; 1 if all rows are equal."""
    mean, size = np.asarray(X.mean(axis=0)), squared_norms(X).mean()
    variance = size - mean @ mean
    return float(variance) if variance > 1e-14 * size else 1.0


def unit_rows(X: Matrix) -> Matrix:
    """Each row divided by its length. Zero rows stay zero."""
    lengths = np.sqrt(squared_norms(X))
    lengths[lengths <= 1e-12 * lengths.max()] = np.inf
    return sparse.diags_array(1 / lengths) @ X if sparse.issparse(X) else X / lengths[:, None]


def lifted(X: Array, lift: float) -> Array:
    """Centre, scale to unit mean square, append a constant column, and normalise each row.

    With a small lift only the rows' angles remain; with a large one, their Euclidean layout.
    """
    centred = (X - X.mean(axis=0)) / np.sqrt(total_variance(X))
    return np.asarray(unit_rows(np.column_stack([centred, np.full(len(X), lift)])))


def duplicate_groups(X: Matrix) -> Rows:
    """For each row, the position of the first row that equals it."""
    # Equal rows project to the same point, so only close projections need comparing.
    projection = X @ np.random.default_rng(0).standard_normal(X.shape[1])
    order = np.argsort(projection)
    close = np.diff(projection[order]) <= 1e-12 * np.abs(projection).max()
    groups = np.arange(X.shape[0])
    first: dict[bytes, int] = {}
    for row in np.union1d(order[:-1][close], order[1:][close]):
        groups[row] = first.setdefault(_content(X, row), row)
    return groups


def _content(X: Matrix, row: int) -> bytes:
    if not sparse.issparse(X):
        return bytes((X[row] + 0.0).data)  # adding zero turns -0.0 into 0.0
    span = slice(X.indptr[row], X.indptr[row + 1])
    stored = X.data[span] != 0
    return bytes(X.indices[span][stored].data) + bytes(X.data[span][stored].data)


class NearestChosen:
    """Each row's distance to the nearest chosen row, kept up as rows are chosen.

    ``measure(rows)`` gives the distances from all ``n`` rows to some; shape (n, len(rows)).
    """

    def __init__(self, n: int, measure: Callable[[Rows], Array]) -> None:
        self.distance = np.full(n, np.inf)
        self.chosen = np.zeros(n, bool)
        self._measure = measure

    def add(self, rows: Rows) -> None:
        """Choose these rows too, and lower ``distance`` wherever one of them is nearer."""
        new = rows[~self.chosen[rows]]
        self.chosen[new] = True
        for block in blocks(len(new), len(self.distance)):
            table = self._measure(new[block])
            nearest = table[:, 0] if table.shape[1] == 1 else table.min(axis=1)
            np.minimum(self.distance, nearest, out=self.distance)
