"""Gaussian-process regression under a given kernel."""

import numpy as np
from scipy import linalg

from albench import Array
from albench import numerics as nx
from albench_plugins.evaluators.auto.kernel import Kernel, add_noise, distance_factors
from albench_plugins.geometry import Geometry, Points


class Process:
    """Only the curved view compares new rows with the labelled; the others become coefficients."""

    def __init__(
        self, geometry: Geometry, kernel: Kernel, points: Points, targets: Array, checked: int
    ) -> None:
        self._kernel, weights = kernel, kernel.weights
        table = add_noise(kernel.table(geometry, points), weights.noise)
        duals, precision = _solve(table, targets.astype(table.dtype), checked)
        self.left_out = targets[-checked:] - duals[-checked:] / precision[:, None]
        """What the other labels predict for each of the last ``checked`` rows."""
        self._labelled = distance_factors(kernel.stretched(points), weights.sharpness)[1]
        self._curved = weights.curved * duals
        self._coefficients = kernel.linear_columns(points).T @ duals
        self._at_landmarks = [
            nx.product(geometry.graphs[which], points.shares[which].T @ (weight * duals))
            for which, weight in enumerate([weights.near_graph, weights.far_graph])
        ]
        self._terms = None if points.terms is None else points.terms.T @ (weights.terms * duals)

    def predict(self, points: Points) -> Array:
        """Shape (rows, outputs)."""
        kernel = self._kernel
        outputs = kernel.linear_columns(points) @ self._coefficients
        for shares, values in zip(points.shares, self._at_landmarks, strict=True):
            outputs += shares @ values
        if self._terms is not None:
            outputs += points.terms @ self._terms
        new = distance_factors(kernel.stretched(points), kernel.weights.sharpness)[0]

        def add_curved(part: slice) -> None:
            outputs[part] += kernel.curved(new[part], self._labelled) @ self._curved

        nx.in_parallel(add_curved, nx.blocks(len(points), 8 * len(self._curved)))
        return np.asarray(outputs)


def _solve(lower_half: Array, targets: Array, count: int) -> tuple[Array, Array]:
    """``K⁻¹ targets``, and the last entries of K⁻¹'s diagonal. The table is overwritten.

    Those entries need only the last corner of the Cholesky factor.
    """
    with nx.blas_threads(len(targets) ** 3 / 3):
        root = linalg.cholesky(lower_half.T, overwrite_a=True, check_finite=False)
        duals = linalg.cho_solve((root, False), targets, check_finite=False)
        corner = linalg.get_lapack_funcs("trtri", [root])(root[-count:, -count:])[0]
    return np.ascontiguousarray(duals), np.einsum("ij,ij->i", corner, corner)
