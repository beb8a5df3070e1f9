"""Ash et al., "Gone Fishing: Neural Active Learning with Fisher Embeddings", 2021."""

from dataclasses import dataclass

import numpy as np

from albench import Array, Evaluator, Pool, Positive, Rows
from albench import numerics as nx
from albench_plugins.selectors.design import pool_features
from albench_plugins.selectors.sampling import Sampling
from albench_plugins.selectors.view import View


@dataclass(kw_only=True)
class Bait(Sampling):
    """The batch whose Fisher information best stands for the whole pool's.

    It minimises ``trace(M⁻¹ I)``, where I is the pool's information about the last layer, and M
    that of the labelled rows and the batch, plus ``lam``. A row's information is ``p (1 - p) x xᵀ``
    for its likeliest class against the rest (Huseljic et al., 2024). ``lam`` is in units of the
    features' mean square. ``model`` is queried in place of the study's.
    """

    lam: Positive = 1.0
    model: Evaluator | None = None

    needs_labels = True
    regression = False

    def choose(self, pool: Pool, n: int) -> Rows:
        pool = pool.with_model(self.model)
        return most_informative(View.of(pool, self.factors(pool, pool.proba())), self.lam, n)

    def factors(self, pool: Pool, proba: Array) -> Array:
        """V, such that row i's information is the outer product of V[i] with itself."""
        if (X := pool.embedding()) is pool.X:
            dense = pool_features(pool, self.exact)
        else:
            dense = nx.dense_features(X, pool.rng, self.exact)
        mean_square, p = nx.squared_norms(X).mean() / X.shape[1] or 1, proba.max(axis=1)
        return np.asarray(dense * np.sqrt(p * np.maximum(1 - p, 0) / mean_square)[:, None])


def most_informative(view: View, lam: float, n: int) -> Rows:
    """Algorithm 1: take twice the batch greedily, then drop the rows that are missed least.

    The terms of M are weighted as in the authors' code. Of equally useless rows, the latest goes.
    """
    from albench_plugins.selectors.traces import lower_trace  # numba is slow to load

    V = nx.dense_features(view.X, view.rng, exact=True)  # no more columns than rows
    known, total = V[view.labeled], len(view.labeled) + n
    M, whole = lam * np.eye(V.shape[1]) + known.T @ known / total, nx.inner(V.T, V.T)
    rows = view.candidates[np.argsort(view.priority[view.candidates])]
    F = V[rows] * np.sqrt(n / total)
    taken = lower_trace(M, whole, F, min(2 * n, len(rows)), sign=1)
    latest_first = F[taken[::-1]]
    M += latest_first.T @ latest_first
    dropped = lower_trace(M, whole, latest_first, len(taken) - n, sign=-1)
    return rows[np.delete(taken[::-1], dropped)[::-1]]
