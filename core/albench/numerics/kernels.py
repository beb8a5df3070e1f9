"""Kernels, and explicit features that reproduce them."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy import linalg

from albench.contracts.types import Array, Matrix
from albench.feedback import note
from albench.numerics.distances import inner, squared_distances, total_variance
from albench.numerics.factors import EXACT_RANK, LOW_RANK, dense_features, gram_factor
from albench.numerics.memory import blocks, require_memory, require_tables, strips
from albench.numerics.threads import blas_threads, in_parallel


@dataclass(frozen=True)
class Kernel:
    """``rbf`` is exp(-γ‖a - b‖²), ``linear`` is a·b, and ``poly`` is (γ a·b + 1)^degree."""

    name: Literal["rbf", "linear", "poly"] = "rbf"
    """Which of the three it is."""
    gamma: float | None = None
    """γ. Leave it out, and call ``fitted``, for one that suits the rows."""
    degree: int = 3
    """Of ``poly``."""

    def fitted(self, X: Matrix) -> "Kernel":
        """Fill in a missing γ: one over the rows' total variance, so that units do not matter."""
        return self if self.gamma else replace(self, gamma=1 / total_variance(X))

    def __call__(self, A: Matrix, B: Matrix) -> Array:
        """Shape (rows of A, rows of B)."""
        if self.name == "linear":
            return inner(A, B)
        if self.gamma is None:
            raise ValueError("gamma is not set; call fitted(X) first")
        if self.name == "poly":
            return np.asarray((self.gamma * inner(A, B) + 1) ** self.degree)
        table = squared_distances(A, B)
        rate = -self.gamma
        in_parallel(lambda part: np.exp(rate * table[part], out=table[part]), strips(*table.shape))
        return table


def kernel_features(
    X: Matrix, kernel: Kernel, rng: np.random.Generator, exact: bool = False
) -> Array:
    """Φ with ``Φ @ Φ.T == kernel(X, X)``: exactly for small X, else by Nyström's method."""
    n = X.shape[0]
    if kernel.name == "linear":
        return dense_features(X, rng, exact)
    if exact or n <= EXACT_RANK:
        require_tables(4, n, n)
        return gram_factor(kernel(X, X))[0]
    note(f"uses a rank-{LOW_RANK} kernel above {EXACT_RANK:,} rows (exact=true uses it whole)")
    require_memory(16 * n * LOW_RANK, f"The low-rank kernel of {n:,} rows", "Use fewer rows.")
    landmarks, mixing = nystroem(X[rng.choice(n, 8 * LOW_RANK, replace=False)], kernel, LOW_RANK)
    features = np.empty((n, len(mixing)))
    in_parallel(
        lambda part: np.matmul(kernel(X[part], landmarks), mixing, out=features[part]),
        blocks(n, 4 * len(mixing)),
        "Approximating the kernel",
    )
    return features


def nystroem(sample: Matrix, kernel: Kernel, rank: int | None = None) -> tuple[Matrix, Array]:
    """Landmarks, and the M for which ``kernel(X, landmarks) @ M`` are features of any X.

    The landmarks are the sample's first Cholesky pivots, which cover it best, outliers included.
    """
    factor, pivots = gram_factor(kernel(sample, sample))
    pivots = pivots[:rank]
    triangle = factor[pivots, : len(pivots)]
    with blas_threads(len(pivots) ** 3 / 2):
        return sample[pivots], linalg.solve_triangular(triangle, np.eye(len(pivots)), lower=True).T
