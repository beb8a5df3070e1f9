"""Huseljic et al., "Cleaning the Pool", 2026."""

from dataclasses import dataclass

import numpy as np

from albench import Count, Fraction, Pool, Rows, track
from albench import numerics as nx
from albench_plugins.selectors.herding import MaxHerding
from albench_plugins.selectors.near_pairs import NearPairs
from albench_plugins.selectors.refine.ensemble import Ensemble, Member
from albench_plugins.selectors.sampling import Sampling

_WORTH_THREADS = 50_000
"""With fewer values in a part, a member's work is mostly Python, which threads only slow down."""


@dataclass(kw_only=True)
class Refine(Sampling):
    """Nine selectors filter the pool again and again; uherding picks from what is left.

    In each of ``depth`` passes they propose about ``batches`` batches in all, each from its own
    random part of the pool, and the union of those becomes the pool. A part has ``first_rows`` rows
    in the first pass, and a ``share`` of the pool later. Without a model it is ``maxherding``.
    """

    depth: Count = 5
    batches: Count = 100
    share: Fraction = 0.4
    first_rows: Count = 5000

    needs_labels = True
    regression = False

    def forget(self) -> None:
        self._pairs: NearPairs | None = None

    def start(self, pool: Pool, n: int) -> Rows:
        return MaxHerding(exact=self.exact).select(pool, n)

    def choose(self, pool: Pool, n: int) -> Rows:
        ensemble = Ensemble(pool, self.exact, self._pairs)
        self._pairs = ensemble.pairs
        rows, size = pool.candidates, self.first_rows
        for _ in range(self.depth):
            if len(rows) > n:
                rows = self._proposed(ensemble, pool.by_priority(rows), max(size, n), n, pool.rng)
                size = int(self.share * len(rows))
        return ensemble.uherding(rows, n, pool.rng)

    def _proposed(
        self, ensemble: Ensemble, rows: Rows, size: int, n: int, rng: np.random.Generator
    ) -> Rows:
        """The union of one pass's batches."""
        turns = max(self.batches // len(ensemble.members), 1) * ensemble.members
        size = min(size, len(rows))
        if size == len(rows):  # the same rows would give these members the same batch each time
            turns = [
                *ensemble.deterministic,
                *(m for m in turns if m not in ensemble.deterministic),
            ]

        def batch(turn: tuple[Member, int]) -> Rows:
            member, own = turn[0], np.random.default_rng(turn[1])
            part = own.permutation(rows)[:size]
            return member(part, n, own) if len(part) > n else part

        seeded = [(member, int(rng.integers(2**63))) for member in turns]
        if size * ensemble.values_per_row < _WORTH_THREADS:
            return np.unique([batch(turn) for turn in track(seeded, "Filtering the pool")])
        return np.unique(nx.in_parallel(batch, seeded, "Filtering the pool"))
