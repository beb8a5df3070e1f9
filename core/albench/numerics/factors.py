"""Few dense columns with the same inner products as a wide or sparse matrix."""

import numpy as np
from scipy import linalg, sparse

from albench.contracts.types import Array, Matrix
from albench.feedback import note
from albench.numerics.distances import inner
from albench.numerics.memory import require_tables
from albench.numerics.threads import blas_threads

EXACT_RANK = 3000
"""Matrices with more rows and more columns than this are approximated."""
LOW_RANK = 256
"""The number of columns that an approximation keeps."""


def dense_features(X: Matrix, rng: np.random.Generator, exact: bool = False) -> Array:
    """Dense F with ``F @ F.T == X @ X.T``, in no more columns than X has rows or columns."""
    n, d = X.shape
    if min(n, d) > EXACT_RANK and not exact:
        note(f"uses the {LOW_RANK} leading components of {d:,} features (exact=true uses all)")
        return np.asarray(X @ principal_axes(X, LOW_RANK, rng))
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
    """Approximate leading right singular vectors, from a sample; shape (features, count)."""
    from sklearn.utils.extmath import randomized_svd

    sample = X[rng.permutation(X.shape[0])[:20_000]]
    sample = (sample / (abs(sample).max() or 1)).astype(np.float32)  # twice as fast
    axes = randomized_svd(sample, count, n_iter=3, random_state=rng.integers(2**32))[2]
    return np.ascontiguousarray(axes.T, float)
