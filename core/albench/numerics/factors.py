"""Few dense columns with the same inner products as a wide or sparse matrix."""

import numpy as np
from scipy import linalg, sparse

from albench.contracts.types import Array, Matrix
from albench.feedback import note
from albench.numerics.distances import inner
from albench.numerics.memory import require_tables
from albench.numerics.products import product
from albench.numerics.threads import blas_threads

EXACT_RANK = 3000
"""Matrices with more rows and more columns than this are approximated."""
LOW_RANK = 256
"""The number of columns that an approximation keeps."""
_SPARE_AXES = 10
_ITERATIONS = 3


def dense_features(X: Matrix, rng: np.random.Generator, exact: bool = False) -> Array:
    """Dense F with ``F @ F.T == X @ X.T``, in no more columns than X has rows or columns."""
    n, d = X.shape
    if min(n, d) > EXACT_RANK and not exact:
        note(f"uses the {LOW_RANK} leading components of {d:,} features (exact=true uses all)")
        return product(X, principal_axes(X, LOW_RANK, rng))
    require_tables(3, n, min(n, d))
    if d <= n:
        return np.asarray(X.toarray() if sparse.issparse(X) else X)
    if sparse.issparse(X):
        return gram_factor(inner(X, X))[0]
    return np.ascontiguousarray(triangular_root(X.T).T)


def triangular_root(*stacked: Array) -> Array:
    """The upper triangular R with ``RᵀR == AᵀA``, for A the stacked rows, without squaring A."""
    A = np.vstack(stacked)
    with blas_threads(A.size * min(A.shape)):
        return np.asarray(np.linalg.qr(A, mode="r"))


def gram_factor(gram: Array) -> tuple[Array, Array]:
    """F with ``F @ F.T == gram`` by pivoted Cholesky, and the rows at which F is triangular."""
    with blas_threads(len(gram) ** 3 / 6):
        triangle, pivots, rank, _ = linalg.lapack.dpstrf(gram, lower=True)
    factor = np.zeros((len(gram), max(rank, 1)))
    factor[pivots - 1, :rank] = np.tril(triangle[:, :rank])
    return factor, pivots[:rank] - 1


def principal_axes(X: Matrix, count: int, rng: np.random.Generator) -> Array:
    """Approximate leading right singular vectors, from a sample; shape (features, count).

    This is subspace iteration (Halko, Martinsson and Tropp, 2011, algorithms 4.4 and 5.1).
    """
    sample = X[rng.permutation(X.shape[0])[:20_000]]
    sample = (sample / (abs(sample).max() or 1)).astype(np.float32)  # twice as fast
    width = min(count + _SPARE_AXES, *sample.shape)
    axes = rng.standard_normal((sample.shape[1], width), np.float32)
    for _ in range(_ITERATIONS):
        scores = _spread_apart(product(sample, axes))
        axes = _spread_apart(product(sample.T, scores))
    basis = linalg.qr(product(sample, axes), mode="economic", check_finite=False)[0]
    projected = product(sample.T, basis).astype(float)
    squares, mixing = np.linalg.eigh(product(projected.T, projected))
    squares, mixing = squares[::-1][:count], mixing[:, ::-1][:, :count]
    # An axis along which the sample does not spread at all becomes zero.
    lengths = np.where(squares > 1e-13 * squares[0], np.sqrt(np.abs(squares)), np.inf)
    axes = product(projected, mixing / lengths)
    return np.asarray(axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(len(lengths))]))


def _spread_apart(columns: Array) -> Array:
    """Other columns with the same span, so that the largest axis does not swamp the others."""
    return np.asarray(linalg.lu(columns, permute_l=True, check_finite=False)[0])
