"""Where an optimal design starts: the covariance G₀ of predictions before any label."""

import numpy as np
from scipy import linalg, sparse

from albench.contracts.types import Array, Matrix
from albench.numerics.factors import EXACT_RANK, triangular_root
from albench.numerics.graphs import laplacian
from albench.numerics.memory import blocks
from albench.numerics.products import product
from albench.numerics.threads import blas_threads, in_parallel

WELL_SCALED = 1e6
"""Up to this ratio of signal to regularisation, squaring a matrix loses no digit that matters."""


def linear_prior(X: Array, graph: Matrix | None, alpha: float, beta: float) -> Array:
    """F with ``F @ F.T == X (α XᵀLX + βI)⁻¹ Xᵀ``, where L is the graph's Laplacian."""
    if graph is None or alpha == 0:
        return np.asarray(X / np.sqrt(beta))
    return divide(X, penalty_root(X, graph, alpha, beta))


def penalty_root(X: Array, graph: Matrix, alpha: float, beta: float) -> Array:
    """The upper triangular R with ``RᵀR == α XᵀLX + βI``."""
    n, d = X.shape
    L = laplacian(graph)
    penalty = alpha * sum(in_parallel(lambda part: X[part].T @ (L[part] @ X), blocks(n, d)))
    if np.trace(penalty) <= WELL_SCALED * beta * d:
        root = linalg.cholesky(penalty + beta * np.eye(d))
    else:  # XᵀLX sums the edges' outer products, so QR finds the root without forming it
        edges = sparse.triu(graph).tocoo()
        root = np.sqrt(beta) * np.eye(d)
        for block in blocks(edges.nnz, min(d, 256)):
            steps = np.sqrt(alpha) * (X[edges.row[block]] - X[edges.col[block]])
            root = triangular_root(steps, root)
    return np.asarray(root)


def divide(X: Array, root: Array) -> Array:
    """``X @ inv(root)`` for an upper triangular root."""
    with blas_threads(len(root) ** 3 / 6):
        inverse = linalg.lapack.dtrtri(root)[0]
    return product(X, inverse)  # several times as fast as substitution


def suits_dense(rows: int, largest_variance: float, exact: bool = False) -> bool:
    """Whether a full-rank prior is better held whole than as a factor."""
    return (exact or rows <= EXACT_RANK) and largest_variance <= WELL_SCALED


def kernel_prior(K: Array, graph: Matrix | None, alpha: float, beta: float) -> Array:
    """``G₀ = K (αLK + βI)⁻¹``: the paper's K H₀⁻¹ K, in a form that survives a singular K."""
    if graph is None or alpha == 0:
        return K / beta
    system = product(alpha * laplacian(graph), K)
    system.flat[:: len(K) + 1] += beta
    with blas_threads(len(K) ** 3):
        factors = linalg.lu_factor(system.T, overwrite_a=True, check_finite=False)
        return np.asarray(linalg.lu_solve(factors, K.T, check_finite=False).T)
