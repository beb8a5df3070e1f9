"""Gain per cost, for any selector that has scores."""

from dataclasses import dataclass

import numpy as np

from albench import Array, Pool, Rows, Selector, track
from albench import numerics as nx

_STEPS = 16
"""How often the gains are worked out anew within one batch, at most."""
_SHORTLIST = 3
"""A step of several picks chooses among so many times as many rows."""


class _Inherited:
    """A trait that is the inner selector's. On the class, it has the contract's default."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, instance: "PerCost | None", owner: type) -> bool:
        return bool(getattr(Selector if instance is None else instance.selector, self._name))


@dataclass
class PerCost(Selector):
    """Another selector's gain divided by the row's cost, as in per-cost[selector=margin].

    A batch is filled in steps. The rows of earlier steps are pending in later ones, so a selector
    that avoids redundant picks still does. Where all costs are equal, its picks are unchanged.
    """

    selector: Selector = "auto"  # type: ignore[assignment]  # albench reads text as a spec

    needs_labels = _Inherited()
    regression = _Inherited()
    sparse = _Inherited()
    afresh = _Inherited()
    asks_again = _Inherited()

    def __post_init__(self) -> None:
        if isinstance(self.selector, Selector) and type(self.selector).scores is Selector.scores:
            raise ValueError(
                "that selector has no scores to divide by the cost. Take one that has, such as "
                "auto, margin, entropy or activelab."
            )

    def start(self, pool: Pool, n: int) -> Rows:
        return self.selector.start(pool, n)

    def select(self, pool: Pool, n: int) -> Rows:
        if np.ptp(_prices(pool, pool.candidates).min(axis=1)) == 0:
            return self.selector.select(pool, n)
        ratios = self.scores(pool)
        picks = self._best(pool, ratios, 1)
        for step in track(np.array_split(np.arange(1, n), _STEPS), "Weighing costs"):
            if not len(step):
                break
            left = ~np.isin(pool.candidates, picks)
            pending = np.union1d(pool.pending, picks)
            rest = pool.narrowed(pool.candidates[left], pending)
            if np.array_equal(now := self.scores(rest), ratios[left]):  # it ignores pending rows
                others = nx.best_rows(rest.candidates, now, pool.priority, n - len(picks))
                return np.concatenate([picks, others])
            picks = np.concatenate([picks, self._best(rest, now, len(step))])
        return picks

    def scores(self, pool: Pool) -> Array:
        return np.asarray(self.selector.scores(pool) / _prices(pool, pool.candidates).min(axis=1))

    def annotators(self, pool: Pool, rows: Rows) -> Rows | None:
        """The cheapest, whose price the ratio assumed. At equal prices the selector decides."""
        prices = _prices(pool, rows)
        cheapest = prices == prices.min(axis=1, keepdims=True)
        if np.array_equal(cheapest, pool.available[rows]):
            return self.selector.annotators(pool, rows)
        return np.asarray(np.where(cheapest, pool.rng.random(prices.shape), -1).argmax(axis=1))

    def _best(self, pool: Pool, ratios: Array, n: int) -> Rows:
        """The selector's own choice among the rows with the best ratios."""
        if n == 1:
            return nx.best_rows(pool.candidates, ratios, pool.priority, 1)
        size = min(_SHORTLIST * n, len(ratios))
        shortlist = np.sort(nx.best_rows(pool.candidates, ratios, pool.priority, size))
        return self.selector.select(pool.narrowed(shortlist), n)


def _prices(pool: Pool, rows: Rows) -> Array:
    """Shape (rows, annotators); infinite where one cannot be asked."""
    return np.where(pool.available[rows], pool.costs[rows], np.inf)
