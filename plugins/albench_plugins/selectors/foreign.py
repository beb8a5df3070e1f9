"""How near each row comes to a row of another cluster, for the rows that come nearest.

Distances in a *sketch*, the rows' leading components in single precision, are never too long. So
only the few pairs that are near in the sketch need measuring.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from albench import Array, Matrix, Rows, track
from albench import numerics as nx

_SAMPLE = 200
_SKETCH_SAMPLE = 1000
_SKETCH_SHARES = (8, 3)
"""A sketch may have an eighth of the features, or a third, or else all."""
_FEW = 0.003
"""The share of pairs up to which measuring them one by one is quicker than a table."""


def nearest_foreign(X: Matrix, cluster: Rows, targets: int, needed: int) -> Array:
    """Each row's squared distance to the nearest row of another cluster.

    Only pairs with one of the first rows, the ``targets``, count. Values are exact up to the
    ``needed``-th smallest of the targets, and may be too large beyond. Rows come in random order.
    """
    sample = min(_SAMPLE, targets)
    table = nx.squared_distances(X, X[:sample])
    table[cluster[:, None] == cluster[:sample]] = np.inf
    expected = sample * needed / targets
    bound = np.sort(table.min(axis=0))[min(int(expected + 3 * expected**0.5) + 1, sample - 1)]
    if np.isfinite(bound) and not sparse.issparse(X):
        foreign = _search(X, cluster, targets, _Sketch.narrowest(X, cluster, sample, bound))
        if np.count_nonzero(foreign[:targets] <= bound) >= needed:
            return foreign
    return _search(X, cluster, targets, None)


def _search(X: Matrix, cluster: Rows, targets: int, sketch: "_Sketch | None") -> Array:
    """As ``nearest_foreign``. With a sketch, only the pairs that it finds near are measured."""
    foreign, norms = np.full(len(cluster), np.inf), nx.squared_norms(X)

    def measure(rows: Rows, others: Rows, near: Array | None) -> Iterator[tuple[Rows, Array]]:
        if near is None or len(near) > _FEW * len(rows) * len(others):
            table = nx.squared_distances(X[rows], X[others], norms[rows])
            yield from ((rows, table.min(axis=1)), (others, table.min(axis=0)))
        else:
            first, second = rows[near // len(others)], others[near % len(others)]
            squares = nx.squared_norms(X[first] - X[second])
            yield from ((first, squares), (second, squares))

    def compare(tile: tuple[Rows, Rows]) -> list[tuple[Rows, Array]]:
        return list(measure(*tile, sketch.near(*tile) if sketch else None))

    is_target = np.arange(len(cluster)) < targets
    for own in track(np.unique(cluster[:targets]), "Finding the radius"):
        # The targets of earlier clusters have met these already.
        rows = np.flatnonzero((cluster == own) & is_target)
        others = np.flatnonzero((cluster > own) | ((cluster < own) & ~is_target))
        tiles = [(some, more) for some in _parts(rows) for more in _parts(others)]
        for found in nx.in_parallel(compare, tiles):
            for places, squares in found:
                np.minimum.at(foreign, places, squares)
    return foreign


def _parts(rows: Rows) -> list[Rows]:
    return np.array_split(rows, -(-len(rows) // 1000)) if len(rows) else []


class _Sketch:
    """Tells which pairs may be within a squared distance, the bound."""

    def __init__(self, components: Array, squares: Array, features: int, bound: float) -> None:
        """``squares`` are the whole rows' squared lengths, with which rounding grows."""
        rounding = 4 * (features + 4) * float(np.finfo(np.float32).eps)
        halves = (
            nx.squared_norms(components) - rounding * squares - (1 + rounding) * bound / 2
        ) / 2
        ones = np.ones_like(halves)
        self._left = np.column_stack([components, ones, -halves])
        self._right = np.column_stack([components, -halves, ones])

    @classmethod
    def narrowest(cls, X: Array, cluster: Rows, sample: int, bound: float) -> "_Sketch":
        """The one with the fewest components that leaves few of the first rows' pairs."""
        (n, features), unit = X.shape, nx.total_variance(X)
        rows, mean = np.empty(X.shape, np.float32), X.mean(axis=0)
        for strip in nx.strips(n, features):
            rows[strip] = (X[strip] - mean) / np.sqrt(unit)
        settings = nx.squared_norms(rows), features, float(bound / unit)
        if features >= 100 and n >= 4 * features:  # else finding the components does not pay
            axes = _leading_axes(rows[:_SKETCH_SAMPLE], features // min(_SKETCH_SHARES))
            for share in _SKETCH_SHARES:
                sketch = cls(nx.product(rows, axes[:, : features // share]), *settings)
                first, second = np.divmod(sketch.near(np.arange(sample), np.arange(n)), n)
                if np.count_nonzero(cluster[first] != cluster[second]) < _FEW / 3 * sample * n:
                    return sketch
        return cls(rows, *settings)

    def near(self, rows: Rows, others: Rows) -> Rows:
        """Flat places in the table of rows by others."""
        return np.flatnonzero(nx.inner(self._left[rows], self._right[others]) >= 0)


def _leading_axes(rows: Array, count: int) -> Array:
    """Orthonormal, and roughly in order of variance: two steps of subspace iteration."""
    axes = rows[:count].T
    for _ in range(2):
        axes = np.linalg.qr(rows.T @ (rows @ axes))[0]
    return axes
