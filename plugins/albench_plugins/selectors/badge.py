"""Ash et al., "Deep Batch Active Learning by Diverse, Uncertain Gradient Lower Bounds", 2020."""

from dataclasses import dataclass

import numpy as np

from albench import Array, Evaluator, Pool, Rows
from albench import numerics as nx
from albench_plugins.selectors.sampling import Sampling
from albench_plugins.selectors.view import View


@dataclass(kw_only=True)
class Badge(Sampling):
    """k-means++ among the loss gradients that the predicted labels would cause.

    A row's gradient is ``(e_ŷ - p) ⊗ x``, where x is the model's embedding of it. ``model`` is
    queried in place of the study's.
    """

    model: Evaluator | None = None

    needs_labels = True
    regression = False

    def choose(self, pool: Pool, n: int) -> Rows:
        pool = pool.with_model(self.model)
        return diverse_gradients(View.of(pool, pool.embedding()), pool.proba(), n)


def diverse_gradients(view: View, proba: Array, n: int) -> Rows:
    """Inner products of the gradients factor, so no gradient is ever built."""
    # Drawing along the priorities makes the picks independent of the rows' order.
    candidates = view.candidates[np.argsort(view.priority[view.candidates])]
    X, error = view.X[candidates], -proba[candidates]
    error[np.arange(len(error)), error.argmin(axis=1)] += 1
    norms = nx.squared_norms(error) * nx.squared_norms(X)

    def squared_distances(rows: Rows) -> Array:
        table = nx.inner(-2 * error[rows], error)
        table *= nx.inner(X[rows], X)
        table += norms
        table += norms[rows, None]
        table[table < 1e-12 * norms[rows, None]] = 0  # rounding
        return table

    places = np.arange(len(candidates))
    longest = nx.best_row(places, norms, places)
    return candidates[nx.spread_rows(squared_distances, longest, n, view.rng)]
