"""The learner's kernel: a weighted sum of views of the rows, and each feature's relevance."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from albench import Array
from albench import numerics as nx
from albench_plugins.geometry import Geometry, Points
from albench_plugins.symmetric import lower_half

JITTER = 0.003
"""This share of each row's variance is noise, so that no label is taken as exact."""


class Weights(NamedTuple):
    """The variance of each view and of the labels' noise, and the curved view's sharpness."""

    constant: float
    principal: float
    near_graph: float
    far_graph: float
    terms: float
    linear: float
    curved: float
    noise: float
    sharpness: float


@dataclass(frozen=True, eq=False)
class Kernel:
    weights: Weights
    relevance: Array
    """A factor for each feature's squared differences, in the linear and the curved view."""

    def stretched(self, points: Points) -> Array:
        return np.asarray(points.features * np.sqrt(self.relevance))

    def curved(self, A: Array, B: Array) -> Array:
        """The curved view between rows that were made by ``sides``, without its weight."""
        reach = distances(A, B)
        table = np.negative(reach)
        np.exp(table, out=table)
        reach += 1
        table *= reach
        return np.asarray(table)

    def table(self, geometry: Geometry, points: Points) -> Array:
        """The lower half of the covariance of these rows' labels, without their noise."""
        weights, flat = self.weights, self.flat(points)
        left, right = sides(self.stretched(points), weights.sharpness)
        graphs = weights.near_graph, weights.far_graph

        def between(rows: slice, columns: slice) -> Array:
            strip = weights.curved * self.curved(left[rows], right[columns])
            strip += flat[rows] @ flat[columns].T
            strip += geometry.by_graphs(points.shares_of(rows), points.shares_of(columns), graphs)
            return strip

        table = lower_half(len(points), geometry.dtype, between)
        if points.terms is not None:
            table += nx.inner(weights.terms * points.terms, points.terms)
        return table

    def flat(self, points: Points) -> Array:
        """Columns whose inner products are the constant, principal and linear views together."""
        weights, ones = self.weights, np.ones((len(points), 1), points.features.dtype)
        return np.hstack(
            [
                weights.constant**0.5 * ones,
                weights.principal**0.5 * points.principal,
                weights.linear**0.5 * self.stretched(points),
            ]
        )


def sides(A: Array, sharpness: float) -> tuple[Array, Array]:
    """The rows in a left and a right form, whose inner products are ``3 sharpness ‖a - b‖²``."""
    ones, norms = np.ones((len(A), 1), A.dtype), nx.squared_norms(A)[:, None].astype(A.dtype)
    return np.hstack([A, norms, ones]), 3 * sharpness * np.hstack([-2 * A, ones, norms])


def distances(left: Array, right: Array) -> Array:
    """``r = √(3 sharpness) ‖a - b‖``. The curved view is Matérn's kernel, ``(1 + r) exp(-r)``."""
    table = left @ right.T
    np.clip(table, 0, 1600, out=table)  # farther, exp(-r) would be a slow subnormal number
    return np.asarray(np.sqrt(table, out=table))


def add_noise(table: Array, noise: float) -> Array:
    table.flat[:: len(table) + 1] = (1 + JITTER) * table.diagonal() + noise
    return table
