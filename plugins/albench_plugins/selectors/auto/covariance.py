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

    def __init__(self, geometry: Geometry, points: Points) -> None:
        self._geometry, self._points = geometry, points
        centred = geometry.directions(points.features) - geometry.mean_direction
        self._scaled = (centred / geometry.direction_variance**0.5).astype(geometry.dtype)

    def between(self, rows: slice, columns: slice, other: "_Prior | None" = None) -> Array:
        """The columns are these points too, or else the other's."""
        other = other or self
        A, B = self._scaled[rows], other._scaled[columns]
        table = A @ B.T
        table -= np.vecdot(A, A)[:, None] / 2
        table -= np.vecdot(B, B) / 2
        np.exp(np.maximum(table, -30, out=table), out=table)  # smaller numbers are slow
        table += self._geometry.graph_covariance(
            self._points.shares_of(rows), other._points.shares_of(columns), _GRAPH_WEIGHTS
        )
        return np.asarray(table)


def covariance(geometry: Geometry, points: Points, known: Points) -> Array:
    """G between the points, once the known rows have labels."""
    prior, explained = _Prior(geometry, points), np.empty((len(points), 0), geometry.dtype)
    if len(known):
        of_known = _Prior(geometry, known)
        table = lower_half(len(known), geometry.dtype, of_known.between)
        table.flat[:: len(known) + 1] += 1
        root = nx.inverse_root(table)
        explained = np.vstack(
            nx.in_parallel(
                lambda rows: prior.between(rows, slice(None), of_known) @ root.T,
                strips_of(len(points)),
            )
        )

    def between(rows: slice, columns: slice) -> Array:
        return np.asarray(prior.between(rows, columns) - explained[rows] @ explained[columns].T)

    return both_halves(len(points), geometry.dtype, between)
