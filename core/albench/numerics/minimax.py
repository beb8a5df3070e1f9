"""G-optimal design: the row that leaves the smallest largest variance, with no n x n table."""

import numpy as np

from albench.contracts.types import Array, Rows
from albench.numerics.distances import squared_norms
from albench.numerics.posterior import Posterior
from albench.numerics.ties import TOLERANCE, best_row

_AT_ONCE = 12
_HELD = 40
"""So many rows of G serve as witnesses for several picks, before others overtake them."""


class PosteriorVariance:
    """``xᵀP⁻¹x``: the variance of a prediction plus its expected squared bias."""

    def __init__(self, posterior: Posterior) -> None:
        self.posterior = posterior
        self.now = posterior.variance

    def after(self, rows: Rows, candidates: Rows | None = None) -> Array:
        """The variance of each row once each candidate is added; shape (rows, candidates).

        By default every row is a candidate.
        """
        G = self.posterior.block(rows, candidates)
        G *= G
        G *= 1 / (1 + _of(self.now, candidates))
        return np.subtract(self.now[rows, None], G, out=G)

    def able_to_exceed(self, level: float) -> Rows:
        """The rows whose variance may lie above ``level`` after one more pick."""
        return np.flatnonzero(self.now > level)  # no variance ever rises


class SandwichVariance(PosteriorVariance):
    """``xᵀP⁻¹VᵀVP⁻¹x``: the noise part alone, which is what the LapGOD paper prints."""

    def __init__(self, posterior: Posterior) -> None:
        self.posterior = posterior
        self._B = np.ascontiguousarray(posterior.block(np.array(posterior.observed, np.intp)).T)
        self.now = squared_norms(self._B)

    def after(self, rows: Rows, candidates: Rows | None = None) -> Array:
        t = self.posterior.block(rows, candidates) / (1 + _of(self.posterior.variance, candidates))
        overlap = self._B[rows] @ _of(self._B, candidates).T
        return np.asarray(
            self.now[rows, None] - 2 * t * overlap + t * t * (_of(self.now, candidates) + 1)
        )

    def able_to_exceed(self, level: float) -> Rows:
        """Every row, since this variance can rise."""
        return np.arange(len(self.now))


def minimax_row(variance: PosteriorVariance, candidates: Rows, priority: Rows) -> int:
    """The candidate after which the largest variance is smallest. Exact.

    A few *witness* rows bound each candidate's maximum from below. The candidate with the
    smallest bound wins if its true maximum lies at a witness; if not, that row becomes one.
    One pick often cannot lower the maximum, so ties are common: they go to the candidate that
    lowers the sum of variances most.
    """
    largest = variance.now.max()
    witnesses = _largest(variance.now, _AT_ONCE)
    if not variance.posterior.holds(witnesses):
        variance.posterior.hold(_largest(variance.now, _HELD))
    bound = variance.after(witnesses).max(axis=0)[candidates]
    while True:
        lowest = bound.min()
        slack = TOLERANCE * max(largest, lowest)
        tied = candidates[bound <= lowest + slack]
        row = int(tied[0])
        if len(tied) > 1:
            row = best_row(tied, variance.posterior.reduction(tied), priority)
        at_risk = variance.able_to_exceed(lowest + slack)
        if len(at_risk) <= _AT_ONCE:  # all of them are witnesses already
            return row
        # The next best are examined along with it: they bring witnesses and a tighter ceiling.
        next_best = _largest(-bound, _AT_ONCE)
        left = variance.after(at_risk, np.append(row, candidates[next_best]))
        maxima = left.max(axis=0, initial=lowest + slack)
        if maxima[0] <= lowest + slack:
            return row
        worst = at_risk[left.argmax(axis=0)].tolist()
        if worst[0] in witnesses:  # only rounding keeps its value above its own bound
            return row
        new = np.array(sorted(set(worst) - set(witnesses.tolist())))
        witnesses, hopeful = np.append(witnesses, new), bound <= maxima.min() + slack
        candidates = candidates[hopeful]
        bound = np.maximum(bound[hopeful], variance.after(new, candidates).max(axis=0))


def _largest(values: Array, count: int) -> Rows:
    return values.argpartition(-min(count, len(values)))[-count:]


def _of(values: Array, rows: Rows | None) -> Array:
    return values if rows is None else values[rows]
