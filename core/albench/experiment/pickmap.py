"""A flat view of the pool, stored so that a report can show where picks fall.

Each cell of the first repeat places its own picks while the features are at hand, and random's
adds a background. So a resumed or merged study has its map without preparing any data.
"""

from collections import defaultdict

import numpy as np
from scipy import sparse

from albench.contracts.types import Array, Matrix, Rows
from albench.experiment.records import PickMap, Run
from albench.numerics import principal_axes

BACKGROUND_ROWS = 1500
MOST_PICKS = 10_000


class Projection:
    """Two principal components of a pool. ``rows`` are its positions in the user's data."""

    def __init__(self, X: Matrix, rows: Rows, labels: Array, rng: np.random.Generator) -> None:
        self._X, self._rows, self._labels = X, rows, labels
        self._background = rng.permutation(len(rows))[:BACKGROUND_ROWS]
        self._axes = np.eye(X.shape[1], 2) if X.shape[1] <= 2 else self._fit_axes(rng)

    def place(self, picks: list[list[int]], with_background: bool) -> PickMap:
        picked = np.isin(self._rows, [row for rows in picks for row in rows])
        shown = np.flatnonzero(picked)[:MOST_PICKS]
        if with_background:
            shown = np.union1d(shown, self._background)
        points = self._X[shown] @ self._axes
        x, y = ([float(f"{value:.4g}") for value in axis] for axis in points.T.tolist())
        return PickMap(self._rows[shown].tolist(), x, y, self._labels[shown].tolist())

    def _fit_axes(self, rng: np.random.Generator) -> Array:
        X = self._X[self._background]
        axes = principal_axes(X if sparse.issparse(X) else X - X.mean(axis=0), 2, rng)
        axes = np.pad(axes, [(0, 0), (0, 2 - axes.shape[1])])
        # An axis's sign is arbitrary. Fixing it lets cells from several machines share a map.
        return np.asarray(axes * np.copysign(1, rng.standard_normal(len(axes)) @ axes))


def add_pick_maps(run: Run) -> None:
    """Give each data set the points that its cells placed under the first condition."""
    points: dict[str, dict[int, tuple[int, float, float, float]]] = defaultdict(dict)
    for cell in run.cells:
        if cell.condition == run.conditions[0] and cell.outcome and (own := cell.outcome.map):
            for point in zip(own.rows, own.x, own.y, own.labels, strict=True):
                points[cell.dataset].setdefault(point[0], point)
    for info in run.datasets:
        if found := points[info.name].values():
            rows, x, y, labels = map(list, zip(*found, strict=True))
            info.map = PickMap(rows, x, y, labels)
