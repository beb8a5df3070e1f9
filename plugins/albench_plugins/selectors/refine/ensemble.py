"""REFINE's nine members. All that depends on the model is worked out once a round."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from albench import Array, Pool, Rows
from albench import numerics as nx
from albench_plugins.selectors.badge import diverse_gradients
from albench_plugins.selectors.bait import Bait, most_informative
from albench_plugins.selectors.clustering import KMeans, TypiClust
from albench_plugins.selectors.herding import MaxHerding, UHerding
from albench_plugins.selectors.near_pairs import NearPairs, near_pairs
from albench_plugins.selectors.refine.probe import Probe
from albench_plugins.selectors.sampling import SPARSE_PAIRS_ROWS
from albench_plugins.selectors.uncertainty import Margin
from albench_plugins.selectors.view import View, unit_rows

Member = Callable[[Rows, int, Generator], Rows]
"""Gives ``n`` of some candidates, which come in random order. Several may run at once."""

_UNSTABLE_PER_PICK = 25
"""DropQuery asks for less instability if it has fewer unstable rows than this for each pick."""


class Ensemble:
    """Each member sees the labelled rows and the candidates that it is given, and no others."""

    def __init__(self, pool: Pool, exact: bool, earlier: NearPairs | None = None) -> None:
        self._exact = exact
        X = pool.embedding()
        self.values_per_row = X.size / X.shape[0]
        self._raw = View.of(pool, X)
        self._unit = View.of(pool, unit_rows(pool) if X is pool.X else nx.unit_rows(X))
        self._probe = Probe(X, pool.labeled, pool.labels)
        self._flips_when_mixed = self._probe.flips_when_mixed()
        self._proba = pool.proba() if hasattr(pool.model(), "predict_proba") else self._probe.proba
        self._doubt = Margin().doubt(pool)
        self._fisher = View.of(pool, Bait(exact=exact).factors(pool, self._proba))
        small = X.shape[0] <= SPARSE_PAIRS_ROWS
        self.pairs = near_pairs(self._unit.X, pool.labeled, earlier) if small else None
        self.maxherding = self._herding(1.0, np.ones(X.shape[0]))
        self.uherding = self._herding(*UHerding().gamma_and_weights(pool, self._unit.X))
        self.deterministic: list[Member] = [self.margin, self.bait, self.maxherding, self.uherding]
        self.members: list[Member] = [
            *self.deterministic,
            self.random,
            self.badge,
            self.typiclust,
            self.alfamix,
            self.dropquery,
        ]

    def random(self, part: Rows, n: int, rng: Generator) -> Rows:
        return part[:n]

    def margin(self, part: Rows, n: int, rng: Generator) -> Rows:
        return nx.best_rows(part, self._doubt[part], self._raw.priority, n)

    def badge(self, part: Rows, n: int, rng: Generator) -> Rows:
        rows, view = self._raw.only(part, rng)
        return rows[diverse_gradients(view, self._proba[rows], n)]

    def bait(self, part: Rows, n: int, rng: Generator) -> Rows:
        rows, view = self._fisher.only(part, rng)
        return rows[most_informative(view, Bait.lam, n)]

    def typiclust(self, part: Rows, n: int, rng: Generator) -> Rows:
        rows, view = self._unit.only(part, rng)
        return rows[TypiClust(exact=self._exact).pick(view, n)]

    def alfamix(self, part: Rows, n: int, rng: Generator) -> Rows:
        """Parvaneh et al., "Active Learning by Feature Mixing", 2022."""
        return self._spread_over(part, self._flips_when_mixed[part], n, rng)

    def dropquery(self, part: Rows, n: int, rng: Generator) -> Rows:
        """Gupte et al., "Revisiting Active Learning in the Era of Vision Foundation Models"."""
        flips = self._probe.flips_under_dropout(part, rng)
        return self._spread_over(
            part, flips > ((flips > 1).sum() >= _UNSTABLE_PER_PICK * n), n, rng
        )

    def _herding(self, gamma: float, weights: Array) -> Member:
        """All parts share the pool's near pairs, unless these are too many."""
        if self.pairs:
            coverage = self.pairs.coverage(gamma, weights)
            return lambda part, n, rng: coverage.of(part).picks(part, self._unit.priority, n)

        def on_its_own(part: Rows, n: int, rng: Generator) -> Rows:
            rows, view = self._unit.only(part, rng)
            return rows[MaxHerding(exact=self._exact).pick(view, gamma, weights[rows], n)]

        return on_its_own

    def _spread_over(self, part: Rows, unstable: Array, n: int, rng: Generator) -> Rows:
        """The k-means centres of the unstable rows; if these are too few, random rows too."""
        rows = part[unstable]
        if len(rows) <= n:
            return np.concatenate([rows, part[~unstable]])[:n]
        places = np.arange(len(rows))
        view = View(self._unit.X[rows], places[:0], places, self._unit.priority[rows], rng)
        return rows[KMeans(exact=self._exact).pick(view, n)]
