"""Herding: choose rows so that every row has a similar chosen one."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from albench import Array, Matrix, Pool, Positive, Rows
from albench import numerics as nx
from albench_plugins.selectors.pairwise import Pairwise
from albench_plugins.selectors.uncertainty import top_gap


def herd(similarity: Array, covered: Array, weights: Array, free: Rows) -> Iterator[int]:
    """Greedily take the c with the largest ``Σ_i weight_i · max(k(i, c) - covered_i, 0)``."""

    def gain(rows: Rows) -> Array:
        gains = np.empty(len(rows))
        for block in nx.blocks(len(rows), 64 * len(covered)):
            table = similarity[rows[block]]
            table -= covered
            gains[block] = np.maximum(table, 0, out=table) @ weights
        return gains

    for row in nx.lazy_greedy(gain, free, np.arange(len(covered))):
        yield row
        covered = np.maximum(covered, similarity[row])


@dataclass(kw_only=True)
class MaxHerding(Pairwise):
    """Greedy coverage of the pool under a Gaussian kernel.

    Bae, Noh and Sutherland, "Generalized Coverage for More Robust Low-Budget Active Learning",
    2024. The kernel is ``exp(-gamma · distance²)``. ``gamma`` defaults to the paper's 1 on rows
    of unit length and, with ``normalize=false``, to one over the total variance.
    """

    gamma: Positive | None = None
    normalize: bool = True

    def prepare(self, pool: Pool, rows: Rows) -> None:
        self._X = self._features(pool, rows)
        self._kernel = nx.Kernel("rbf", self.gamma or (1 if self.normalize else None))
        self._kernel = self._kernel.fitted(self._X)
        self._similarity: tuple[nx.Kernel, Array] | None = None

    def picks(self, pool: Pool, rows: Rows, chosen: Rows, free: Rows) -> Iterator[int]:
        return self._herd(pool, self._kernel, np.ones(len(rows)), chosen, free)

    def _herd(
        self, pool: Pool, kernel: nx.Kernel, weights: Array, chosen: Rows, free: Rows
    ) -> Iterator[int]:
        if self._similarity is None or self._similarity[0] != kernel:
            self._similarity = None  # free the old table first
            self._similarity = kernel, kernel(self._X, self._X)
        covered = np.zeros(len(weights))
        for block in nx.blocks(len(chosen), len(covered)):
            similar = kernel(self._features(pool, chosen[block]), self._X)
            covered = np.maximum(covered, similar.max(axis=0))
        return herd(self._similarity[1], covered, weights, free)

    def _features(self, pool: Pool, rows: Rows) -> Matrix:
        return nx.unit_rows(pool.X[rows]) if self.normalize else pool.X[rows]


@dataclass(kw_only=True)
class UHerding(MaxHerding):
    """Herding in which uncertain rows count more, under a kernel that narrows as labels come.

    Bae et al., 2025. Without labels it is ``maxherding``.
    """

    regression = False

    def picks(self, pool: Pool, rows: Rows, chosen: Rows, free: Rows) -> Iterator[int]:
        if not pool.has_model:
            return super().picks(pool, rows, chosen, free)
        logits = _logits(pool.model(), pool.X[rows])
        weights = 1 - top_gap(special.softmax(logits / _temperature(pool), axis=1))
        labelled = self._features(pool, pool.labeled)
        distinct = labelled[np.unique(nx.duplicate_groups(labelled))]
        gaps = nx.nearest_neighbors(distinct, 1, np.arange(distinct.shape[0]))[1]
        gaps = gaps[gaps > 1e-6 * gaps.max(initial=0)]
        kernel = nx.Kernel("rbf", gaps.min() ** -2) if len(gaps) else self._kernel
        return self._herd(pool, kernel, weights, chosen, free)


def _logits(model: Any, X: Matrix) -> Array:
    if hasattr(model, "decision_function"):
        scores = model.decision_function(X)
        return np.column_stack([0 * scores, scores]) if scores.ndim == 1 else np.asarray(scores)
    return np.asarray(np.log(model.predict_proba(X) + 1e-3))


def _temperature(pool: Pool) -> float:
    """The temperature with the least expected calibration error on a third of the labels."""
    order = pool.rng.permutation(len(pool.labeled))
    firsts = order[np.unique(pool.labels[order], return_index=True)[1]]
    held = order[~np.isin(order, firsts)][: len(order) // 3]  # training keeps every class
    if len(held) == 0:
        return 1.0
    kept = np.setdiff1d(order, held)
    model = pool.new_model().fit(pool.X[pool.labeled[kept]], pool.labels[kept])
    logits = _logits(model, pool.X[pool.labeled[held]])
    right = pool.classes[logits.argmax(axis=1)] == pool.labels[held]

    def calibration_error(temperature: float) -> float:
        confidence = special.softmax(logits / temperature, axis=1).max(axis=1)
        return float(np.abs(np.bincount((confidence * 10).astype(int), confidence - right)).sum())

    return min((math.sqrt(2) ** power for power in range(-6, 7)), key=calibration_error)
