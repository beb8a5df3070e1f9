"""Herding: choose rows so that every row has a similar chosen one."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from albench import Array, Matrix, Pool, Positive, Rows
from albench import numerics as nx
from albench_plugins.selectors import covering
from albench_plugins.selectors.near_pairs import NearPairs, near_pairs
from albench_plugins.selectors.sampling import NEAR_PAIRS_ROWS, Sampling, all_pairs
from albench_plugins.selectors.uncertainty import top_gap
from albench_plugins.selectors.view import View, unit_rows

_TEMPERATURES = np.arange(1, 20, 0.1)
_BINS = 10


@dataclass(kw_only=True)
class MaxHerding(Sampling):
    """Greedy coverage of the pool under a Gaussian kernel.

    Bae, Noh and Sutherland, "Generalized Coverage for More Robust Low-Budget Active Learning",
    2024. The kernel is ``exp(-gamma · distance²)``. ``gamma`` defaults to the paper's 1 on rows
    of unit length and, with ``normalize=false``, to one over the total variance.
    """

    gamma: Positive | None = None
    normalize: bool = True

    def forget(self) -> None:
        self._tables: dict[float, Array] = {}
        self._pairs: NearPairs | None = None

    def choose(self, pool: Pool, n: int) -> Rows:
        X = unit_rows(pool) if self.normalize else pool.X
        return self.pick(View.of(pool, X), *self.gamma_and_weights(pool, X), n)

    def pick(self, view: View, gamma: float, weights: Array, n: int) -> Rows:
        """What is known of the kernel is kept for the next call, which must be on the same rows."""
        if not all_pairs(view, self.exact):
            if len(weights) <= NEAR_PAIRS_ROWS:
                self._pairs = near_pairs(view.X, view.labeled, self._pairs)
            if self._pairs:
                return self._pairs.coverage(gamma, weights).picks(view.candidates, view.priority, n)
            return covering.Shortlisting(view, gamma, weights).choose(n)
        if gamma not in self._tables:
            self._tables.clear()
            nx.require_tables(3, len(weights), len(weights))
            self._tables[gamma] = nx.Kernel("rbf", gamma)(view.X, view.X)
        table = self._tables[gamma]
        covered = table[view.labeled].max(axis=0, initial=0)
        picks = covering.greedy(table, covered, weights, view.candidates, view.priority)
        return covering.first(picks, n)

    def gamma_and_weights(self, pool: Pool, X: Matrix) -> tuple[float, Array]:
        """The kernel's gamma, and how much each row counts."""
        gamma = self.gamma or (1 if self.normalize else 1 / nx.total_variance(X))
        return gamma, np.ones(X.shape[0])


@dataclass(kw_only=True)
class UHerding(MaxHerding):
    """Herding in which uncertain rows count more, under a kernel that narrows as labels come.

    Bae, Oliveira and Sutherland, "Uncertainty Herding: One Active Learning Method for All Label
    Budgets", 2025. Without a model it is ``maxherding``.
    """

    regression = False

    def gamma_and_weights(self, pool: Pool, X: Matrix) -> tuple[float, Array]:
        gamma, weights = super().gamma_and_weights(pool, X)
        if not pool.has_model:
            return gamma, weights
        logits = _logits(pool.model(), pool.X)
        weights = 1 - top_gap(special.softmax(logits / _temperature(pool), axis=1))
        labelled = X[pool.labeled]
        distinct = labelled[np.unique(nx.duplicate_groups(labelled))]
        gaps = nx.nearest_neighbors(distinct, 1, np.arange(distinct.shape[0]))[1]
        gaps = gaps[gaps > 1e-6 * gaps.max(initial=0)]
        return float(gaps.min() ** -2) if len(gaps) else gamma, weights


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
    logits = _logits(pool.fit(pool.labeled[kept], pool.labels[kept]), pool.X[pool.labeled[held]])
    right = pool.classes[logits.argmax(axis=1)] == pool.labels[held]
    below_best = logits - logits.max(axis=1, keepdims=True)

    def calibration_error(temperature: float) -> float:
        confidence = 1 / np.exp(below_best / temperature).sum(axis=1)
        bins = np.ceil(confidence * _BINS).astype(int)
        return float(np.abs(np.bincount(bins, confidence - right)).sum())

    return float(min(_TEMPERATURES, key=calibration_error))
