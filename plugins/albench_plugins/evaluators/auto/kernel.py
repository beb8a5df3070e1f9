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
FARTHEST = 40
"""Scaled distances stop here. Farther, ``exp(-r)`` would lead to slow subnormal numbers."""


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
        """The features, scaled by their relevance."""
        return np.asarray(points.features * np.sqrt(self.relevance))

    def curved(self, left: Array, right: Array) -> Array:
        """The curved view, without its weight, between rows given as ``distance_factors``."""
        r = scaled_distances(left, right)
        table = np.negative(r)
        np.exp(table, out=table)
        r += 1
        table *= r
        return np.asarray(table)

    def table(self, geometry: Geometry, points: Points) -> Array:
        """The lower half of the covariance of these rows' labels, without their noise."""
        weights, linear = self.weights, self.linear_columns(points)
        left, right = distance_factors(self.stretched(points), weights.sharpness)
        graphs = weights.near_graph, weights.far_graph

        def between(rows: slice, columns: slice) -> Array:
            strip = weights.curved * self.curved(left[rows], right[columns])
            strip += linear[rows] @ linear[columns].T
            strip += geometry.graph_covariance(
                points.shares_of(rows), points.shares_of(columns), graphs
            )
            return strip

        table = lower_half(len(points), geometry.dtype, between)
        if points.terms is not None:
            table += nx.inner(weights.terms * points.terms, points.terms)
        return table

    def linear_columns(self, points: Points) -> Array:
        """Columns whose inner products are the constant, principal and linear views together."""
        weights, ones = self.weights, np.ones((len(points), 1), points.features.dtype)
        return np.hstack(
            [
                weights.constant**0.5 * ones,
                weights.principal**0.5 * points.principal,
                weights.linear**0.5 * self.stretched(points),
            ]
        )


def distance_factors(A: Array, sharpness: float) -> tuple[Array, Array]:
    """The rows in a left and a right form, whose inner products are ``3 sharpness ‖a - b‖²``."""
    ones, norms = np.ones((len(A), 1), A.dtype), nx.squared_norms(A)[:, None].astype(A.dtype)
    return np.hstack([A, norms, ones]), 3 * sharpness * np.hstack([-2 * A, ones, norms])


def scaled_distances(left: Array, right: Array) -> Array:
    """``r = √(3 sharpness) ‖a - b‖``. The curved view is Matérn's kernel, ``(1 + r) exp(-r)``."""
    table = left @ right.T
    np.clip(table, 0, FARTHEST**2, out=table)
    return np.asarray(np.sqrt(table, out=table))


def add_noise(table: Array, noise: float) -> Array:
    """To the diagonal, in place."""
    table.flat[:: len(table) + 1] = (1 + JITTER) * table.diagonal() + noise
    return table
