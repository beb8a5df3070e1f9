"""Labels saved: how much sooner a selector reaches the score at which the reference ends."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from albench.analysis.paired import LEVEL, MIN_PAIRS, t_quantile, widening
from albench.contracts.types import Array

RECALL = 0.95
"""The target of a search. The last few positives may hide anywhere, so all would say little."""
WORTH_SAYING = 0.95
"""A verdict mentions a saving if the labels needed are at most this share of the reference's."""
_RESAMPLES = 2000


@dataclass(frozen=True)
class Saving:
    """How many times fewer labels than the reference a selector needs to reach the target."""

    labels: float | None
    """None if the score is not reached."""
    factor: float | None
    low: float | None
    """The ends of the factor's 95% interval; None where the score is not reached."""
    high: float | None
    reference_labels: float
    """What the reference needs: the last budget, unless its curve was as high before."""
    clear: bool
    """Whether the repeats are enough, and the interval narrow enough, to tell the factor from 1."""
    target: float
    """The score to reach."""
    at_first_budget: bool
    """The selector has that score at the first budget already, so it may need fewer labels."""

    @property
    def share(self) -> float:
        """The selector's labels over the reference's; infinite if the target is not reached."""
        return 1 / self.factor if self.factor else np.inf


def labels_saved(
    scores: Array,
    reference: Array,
    budgets: list[int],
    level: float = LEVEL,
    *,
    correlation: float = 0.0,
    at_most: float = np.inf,
) -> Saving:
    """Read off the mean curves, higher being better, with a paired bootstrap over repeats.

    The target is the reference's mean score at the last budget, or ``at_most`` if that is lower.
    Crossings of single repeats would reward noise: random would save labels against itself.
    ``correlation`` is as for ``t_test``.
    """
    n = len(scores)
    resampled = np.random.default_rng(0).multinomial(n, np.full(n, 1 / n), _RESAMPLES)
    weights = np.vstack([np.ones(n), 1 + _stretch(n, level, correlation) * (resampled - 1)]) / n
    ours, theirs = weights @ scores, weights @ reference
    targets = np.minimum(theirs[:, -1], at_most)
    needed, usual = (first_reaching(each, targets, budgets) for each in (ours, theirs))
    factors = usual / needed
    low, high = np.quantile(factors[1:], [level / 2, 1 - level / 2], method="nearest").tolist()
    return Saving(
        labels=float(needed[0]) if factors[0] else None,
        factor=float(factors[0]) or None,
        low=low or None,
        high=high or None,
        reference_labels=float(usual[0]),
        clear=n >= MIN_PAIRS and correlation < 1 and not low - 1e-9 <= 1 <= high + 1e-9,
        target=float(targets[0]),
        at_first_budget=bool(needed[0] == budgets[0]),
    )


def _stretch(repeats: int, level: float, correlation: float) -> float:
    """A bootstrap of few or correlated repeats varies too little. This makes it match a t-test."""
    if repeats < 2 or correlation >= 1:
        return 1.0
    few = t_quantile(level, repeats) / -special.ndtri(level / 2)
    return float(few * np.sqrt(repeats / (repeats - 1)) * widening(repeats, correlation))


def first_reaching(curves: Array, targets: Array, budgets: list[int]) -> Array:
    """Where each curve first meets its target, interpolated; infinite if never."""
    x, each = np.asarray(budgets), np.arange(len(curves))
    met = curves >= (targets - 1e-12 * np.abs(targets))[:, None]
    after = met.argmax(axis=1)
    before = np.maximum(after - 1, 0)
    rise = curves[each, after] - curves[each, before]
    share = np.minimum((targets - curves[each, before]) / np.where(rise > 0, rise, np.inf), 1)
    return np.where(met.any(axis=1), x[before] + share * (x[after] - x[before]), np.inf)
