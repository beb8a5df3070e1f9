"""The selector's Gaussian process: how much one row's label tells about another's."""

import numpy as np

from albench import Array
from albench import numerics as nx
from albench_plugins.geometry import Geometry, Points
from albench_plugins.symmetric import both_halves, lower_half, strips_of

_GRAPH_WEIGHTS = (1.5, 1.0)
"""The Gaussian kernel's variance is 1, and so is a label's noise. Less would trust wrong labels."""


class _Prior:
    """The graphs for the rows' local shape, plus a wide Gaussian kernel for their layout."""

    def __init__(self, geometry: Geometry, first: Points, second: Points) -> None:
        self._geometry = geometry
        self._first, self._second = self._parts(first), self._parts(second)

    def between(self, rows: slice, columns: slice) -> Array:
        (A, left), (B, right) = self._first, self._second
        A, B = A[rows], B[columns]
        table = A @ B.T
        table -= np.vecdot(A, A)[:, None] / 2
        table -= np.vecdot(B, B) / 2
        np.exp(np.maximum(table, -30, out=table), out=table)  # smaller numbers are slow
        table += self._geometry.graph_covariance(
            left.shares_of(rows), right.shares_of(columns), _GRAPH_WEIGHTS
        )
        return np.asarray(table)

    def _parts(self, points: Points) -> tuple[Array, Points]:
        geometry = self._geometry
        centred = geometry.directions(points.features) - geometry.mean_direction
        return (centred / geometry.direction_variance**0.5).astype(geometry.dtype), points


def covariance(geometry: Geometry, points: Points, known: Points) -> Array:
    """G between the points, once the known rows have labels."""
    explained = np.empty((len(points), 0), geometry.dtype)
    if len(known):
        table = lower_half(len(known), geometry.dtype, _Prior(geometry, known, known).between)
        table.flat[:: len(known) + 1] += 1
        root, across = nx.inverse_root(table), _Prior(geometry, points, known)
        explained = np.vstack(
            nx.in_parallel(
                lambda rows: across.between(rows, slice(None)) @ root.T, strips_of(len(points))
            )
        )
    prior = _Prior(geometry, points, points)

    def between(rows: slice, columns: slice) -> Array:
        return np.asarray(prior.between(rows, columns) - explained[rows] @ explained[columns].T)

    return both_halves(len(points), geometry.dtype, between)
