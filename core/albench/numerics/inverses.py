"""Inverses of positive definite matrices, in the matrix's own precision."""

import numpy as np
from scipy import linalg

from albench.contracts.types import Array
from albench.numerics.threads import blas_threads


def inverse_root(matrix: Array) -> Array:
    """The lower triangular R with ``R.T @ R`` the inverse. The matrix is overwritten."""
    with blas_threads(len(matrix) ** 3 / 3):
        root = linalg.cholesky(matrix.T, overwrite_a=True, check_finite=False)
        invert = linalg.get_lapack_funcs("trtri", [root])
        return np.asarray(invert(root, overwrite_c=True)[0].T)


def positive_inverse(matrix: Array) -> Array:
    """The inverse, in a third of the work of ``np.linalg.inv``. The matrix is overwritten.

    >>> positive_inverse(np.array([[2.0, 1.0], [1.0, 1.0]])).round(9)
    array([[ 1., -1.],
           [-1.,  2.]])
    """
    root = inverse_root(matrix).T
    with blas_threads(len(root) ** 3 / 3):
        half = linalg.get_lapack_funcs("lauum", [root])(root, overwrite_c=True)[0].T
    whole = np.add(half, half.T, order="C")
    whole.flat[:: len(whole) + 1] /= 2
    return np.asarray(whole)
