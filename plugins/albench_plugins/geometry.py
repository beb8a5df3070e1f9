"""The shape of a pool, as the selector ``auto`` and the evaluator ``auto`` both see it.

It is learnt without labels and once. Any row, in the pool or new, can then be placed in it.
"""

import weakref
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from albench import TERMS_LENGTH, Array, Matrix, Rows
from albench import numerics as nx

LANDMARKS = 2500
"""The graphs join at most this many points. Every row is a mean of its nearest ones."""
GRAPHS = ((4, 0.02), (10, 0.0005))
"""Each graph's neighbours and leak. The smaller the leak, the farther a label reaches."""
_MOST_NEIGHBORS = max(count for count, _ in GRAPHS)
_SAMPLE_ROWS = 10_000
"""The scales, axes and landmarks are learnt from at most so many rows."""
_AXES = 32
_LIFT = 12
"""The constant column of ``directions`` holds this, divided by the rows' dimension."""
_MOST_SPARSE_COLUMNS = 2048
"""Wider sparse rows count as terms, and their leading components as the features."""
_COMPONENTS = 128
_DOUBLE_PRECISION_ROWS = 1000
"""Larger pools are worked on in single precision, which is twice as fast."""
_KMEANS_STEPS = 2
_TYPICALITY_RANGE = (0.1, 0.5)
_TAIL = 2.0
"""A tail begins at about so many mean deviations from the median."""

Shares = tuple[Matrix, ...]
"""For each graph, rows as weighted means of landmarks."""


@dataclass(frozen=True, eq=False)
class Points:
    """Rows, placed in a geometry. Each field has a row for each."""

    features: Array
    """Centred, with long tails drawn in, and of unit mean square length."""
    principal: Array
    """Along the leading principal axes, each weighted by its spread once more."""
    shares: Shares
    typicality: Array
    """The cosine to the tenth nearest landmark, from 0.1 to ½. Only outliers have less than ½."""
    terms: Matrix | None
    """A text's terms, or the rows themselves if they are very wide and sparse."""

    def __len__(self) -> int:
        return len(self.features)

    def __getitem__(self, rows: Rows | slice) -> "Points":
        terms = None if self.terms is None else self.terms[rows]
        return Points(
            self.features[rows],
            self.principal[rows],
            self.shares_of(rows),
            self.typicality[rows],
            terms,
        )

    def shares_of(self, rows: Rows | slice) -> Shares:
        return tuple(each[rows] for each in self.shares)


class Geometry:
    """Scales for the features, their principal axes, and neighbour graphs over landmarks."""

    def __init__(self, X: Matrix, priority: Rows, exact: bool = False) -> None:
        order = np.argsort(priority)
        count = len(order) if exact else min(len(order), LANDMARKS)
        rng = np.random.default_rng(0)
        nx.require_tables(4, count, count)
        sample = X[order if exact else order[:_SAMPLE_ROWS]]
        self.width = X.shape[1]
        self.dtype = np.dtype(float if len(order) <= _DOUBLE_PRECISION_ROWS else np.float32)
        self._components, self._terms_unit = None, 1.0
        if sparse.issparse(X) and self.width > _MOST_SPARSE_COLUMNS:
            self._components = nx.principal_axes(sample, _COMPONENTS, rng)
            self._terms_unit = np.sqrt(nx.total_variance(sample))
        features = self._learn_scales(self._dense(sample))
        self.variance = features.var(axis=0)
        """Of each feature; they sum to 1."""
        self._learn_axes(features, rng)
        directions = self.directions(features)
        self.mean_direction = directions.mean(axis=0)
        self.direction_variance = nx.total_variance(directions)
        self._landmarks = cluster_centres(directions, count, _KMEANS_STEPS)
        self._placed: dict[int, Points] | None = None
        """By the ``id`` of the rows. Only a pool's geometry remembers them: see ``of``."""
        _ = self.graphs  # now, or several threads would each build them

    @classmethod
    def of(
        cls,
        X: Matrix,
        priority: Rows,
        cached: Callable[[Hashable, Callable[[], "Geometry"]], "Geometry"],
        exact: bool = False,
    ) -> "Geometry":
        """A pool's geometry, built once for all its selectors and models.

        It places read-only rows only once, since a campaign's never change. Other people's may be
        a view of a table that does, as with pandas.
        """
        exact = exact and len(priority) > LANDMARKS

        def build() -> "Geometry":
            geometry = cls(X, priority, exact)
            geometry._placed = {}
            return geometry

        return cached(("auto geometry", exact), build)

    def __getstate__(self) -> dict[str, Any]:
        """A saved model predicts without the graphs, which are large."""
        state = {name: each for name, each in vars(self).items() if name != "graphs"}
        return state | {"_placed": None}

    def place(self, X: Matrix) -> Points:
        """Columns beyond the pool's are terms."""
        if self._placed is None or (X.data if sparse.issparse(X) else X).flags.writeable:
            return self._place(X)
        if id(X) not in self._placed:
            self._placed[id(X)] = self._place(X)
            weakref.finalize(X, _forget, weakref.ref(self), id(X))
        return self._placed[id(X)]

    @cached_property
    def graphs(self) -> list[Array]:
        """Each of ``GRAPHS`` as a kernel between the landmarks."""
        order = np.arange(len(self._landmarks))
        found, lengths = nx.nearest_neighbors(self._landmarks, _MOST_NEIGHBORS, order, exact=True)

        def kernel(graph: tuple[int, float]) -> Array:
            count, leak = graph
            return _graph_kernel(found[:, :count], lengths[:, :count], leak, self.dtype)

        return nx.in_parallel(kernel, GRAPHS)

    def graph_covariance(self, rows: Shares, columns: Shares, weights: Iterable[float]) -> Array:
        """The graphs' kernels between two sets of rows, in a weighted sum. Keep ``rows`` short."""
        parts = zip(self.graphs, rows, columns, weights, strict=True)
        return np.asarray(
            sum(right @ (float(w) * left @ graph).T for graph, left, right, w in parts if w)
        ).T

    def features(self, X: Matrix) -> Array:
        """As in ``Points``."""
        drawn_in = np.arcsinh((self._dense(X) - self._median) / self._deviation)
        return np.asarray((drawn_in - self._mean) * self._factor)

    def directions(self, features: Array) -> Array:
        """The features with a constant column, in rows of unit length.

        In many dimensions a short row is near to all others and typical of none, so only angles
        should count. In a few, lengths matter too. The constant moves smoothly between the two.
        """
        lift = np.full((len(features), 1), _LIFT / self.dimension, features.dtype)
        return np.asarray(nx.unit_rows(np.hstack([features, lift])))

    def _place(self, X: Matrix) -> Points:
        terms = None
        if X.shape[1] > self.width:
            X, terms = X[:, : self.width], X[:, self.width :] / TERMS_LENGTH
        elif self._components is not None:
            terms = X / self._terms_unit
        n, count = X.shape[0], min(_MOST_NEIGHBORS, len(self._landmarks))
        features = np.empty((n, len(self.variance)), self.dtype)
        found, squares = np.empty((n, count), np.int32), np.empty((n, count), self.dtype)

        def place(part: slice) -> None:
            features[part] = block = self.features(X[part])
            found[part], squares[part] = nx.nearest_rows(
                self.directions(block), self._landmarks, count
            )

        nx.in_parallel(place, nx.blocks(n, max(256, len(self.variance))), "Placing rows")
        shares = (_shares(found[:, :k], squares[:, :k], len(self._landmarks)) for k, _ in GRAPHS)
        terms = None if terms is None else sparse.csr_array(terms, dtype=self.dtype)
        typicality = np.clip(1 - squares[:, -1] / 2, *_TYPICALITY_RANGE)
        return Points(features, features @ self._axes, tuple(shares), typicality, terms)

    def _dense(self, X: Matrix) -> Array:
        X = X if self._components is None else X @ self._components
        return np.asarray(X.toarray() if sparse.issparse(X) else X, float)

    def _learn_scales(self, X: Array) -> Array:
        """Draw in each column's tails with arcsinh, and give it back its share of the variance."""
        self._median = np.median(X, axis=0)
        deviation = np.abs(X - self._median).mean(axis=0)
        varies = deviation > 1e-13 * np.abs(self._median)
        self._deviation = np.where(varies, _TAIL * deviation, 1)
        spread = np.where(varies, deviation * ((X - self._median) / self._deviation).std(axis=0), 0)
        spread /= spread.max() or 1
        spread /= np.linalg.norm(spread) or 1
        drawn_in = np.arcsinh((X - self._median) / self._deviation)
        self._mean, self._factor = drawn_in.mean(axis=0), spread / (drawn_in.std(axis=0) + ~varies)
        return np.asarray((drawn_in - self._mean) * self._factor)

    def _learn_axes(self, features: Array, rng: np.random.Generator) -> None:
        if features.shape[1] <= 16 * _AXES:
            axes = np.linalg.eigh(features.T @ features)[1][:, -_AXES:]
        else:
            axes = nx.principal_axes(features, _AXES, rng)
        variances = (features @ axes).var(axis=0)
        self.dimension = float(1 / (variances @ variances or 1))
        """How many directions the rows fill, were the variance spread evenly over them."""
        self._axes = (axes * np.sqrt(variances * self.dimension)).astype(self.dtype)


def _forget(geometry: "weakref.ref[Geometry]", key: int) -> None:
    if (alive := geometry()) and alive._placed:
        alive._placed.pop(key, None)


def cluster_centres(directions: Array, count: int, steps: int) -> Array:
    """The first rows, after some steps of k-means on the unit sphere."""
    landmarks, n = directions[:count], len(directions)
    for _ in range(steps if n > count else 0):
        nearest = nx.nearest_rows(directions, landmarks, 1)[0][:, 0]
        members = sparse.csr_array((np.ones(n), (nearest, np.arange(n))), (count, n))
        landmarks = nx.unit_rows(members @ directions + 1e-6 * landmarks)
    return landmarks


def _shares(found: Rows, squares: Array, landmarks: int) -> Matrix:
    """Weights that fall with the squared distances and sum to 1; shape (rows, landmarks)."""
    n, k = found.shape
    weights = np.exp(-4 * (squares - squares[:, :1]) / (squares[:, -1:] + 1e-12))
    weights /= weights.sum(axis=1, keepdims=True)
    return sparse.csr_array((weights.ravel(), found.ravel(), k * np.arange(n + 1)), (n, landmarks))


def _graph_kernel(neighbors: Rows, lengths: Array, leak: float, dtype: Any) -> Array:
    """(normalised Laplacian + leak)⁻¹, scaled to a unit diagonal.

    An edge is weak if it is long for the neighbourhoods at both its ends, or is not returned.
    """
    n, k = neighbors.shape
    radius = lengths.max(axis=1, initial=1e-6 * lengths.max(initial=0) or 1)
    weights = np.exp(-4 * lengths**2 / (radius[:, None] * radius[neighbors])) + 1e-12
    graph = sparse.csr_array((weights.ravel(), neighbors.ravel(), k * np.arange(n + 1)), (n, n))
    graph += graph.T
    scale = 1 / np.sqrt(np.maximum(graph.sum(axis=1), 1e-12))
    precision = (graph * -scale * scale[:, None]).astype(dtype).toarray()
    precision -= 1e-12  # or entries would shrink to subnormal numbers, which are slow
    precision.flat[:: n + 1] = 1 + leak
    kernel = nx.positive_inverse(precision)
    scale = 1 / np.sqrt(kernel.diagonal())
    kernel *= scale
    kernel *= scale[:, None]
    return kernel
