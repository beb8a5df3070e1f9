"""Tests on paired differences."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy import stats

from albench.contracts.types import Array

LEVEL = 0.05
MIN_PAIRS = 6
"""With fewer, even a clean sweep happens by chance more than one time in twenty."""

Finding = Literal["better", "worse", "inconclusive"]


@dataclass(frozen=True)
class Difference:
    """A mean paired difference, signed so that more is better."""

    pairs: int
    mean: float
    low: float | None
    """The ends of the 95% interval; None with a single pair."""
    high: float | None
    p: float
    finding: Finding = "inconclusive"


def margin_of_error(values: Array) -> Array:
    """Half the width of the 95% t interval for the mean along the first axis."""
    if (n := len(values)) < 2:
        return np.zeros(values.shape[1:])
    return np.asarray(stats.t.ppf(1 - LEVEL / 2, n - 1) * values.std(axis=0, ddof=1) / np.sqrt(n))


def t_test(differences: Array) -> Difference:
    """For repeats on one data set, which are independent draws once the data set is fixed."""
    differences = _without_rounding(differences)
    n, mean = len(differences), float(differences.mean())
    if n < 2:
        return Difference(n, mean, None, None, 1.0)
    error, half = differences.std(ddof=1) / np.sqrt(n), float(margin_of_error(differences))
    p = 2 * stats.t.sf(abs(mean) / error, n - 1) if error else float(mean == 0)
    return Difference(n, mean, mean - half, mean + half, float(p))


def signed_rank_test(differences: Array) -> Difference:
    """For data sets, whose differences may be far from normal. The interval is the mean's."""
    differences = _without_rounding(differences)
    p = 1.0
    if len(nonzero := differences[differences != 0]):
        p = stats.wilcoxon(nonzero, method="exact" if len(nonzero) <= 50 else "auto").pvalue
    # One extreme data set can turn the mean against the ranks; then neither is a finding.
    ranks_favour = np.sign(differences) @ stats.rankdata(np.abs(differences))
    return replace(t_test(differences), p=float(p) if ranks_favour * differences.mean() > 0 else 1)


def holm(family: Sequence[Difference]) -> list[Difference]:
    """Correct the p-values for their number, and draw the conclusions."""
    judged, p = list(family), 0.0
    for place, index in enumerate(np.argsort([each.p for each in family])):
        each = family[index]
        p = min(1.0, max(p, (len(family) - place) * each.p))
        finding: Finding = "inconclusive"
        if p < LEVEL and each.pairs >= MIN_PAIRS:
            finding = "better" if each.mean > 0 else "worse"
        judged[index] = replace(each, p=p, finding=finding)
    return judged


def _without_rounding(differences: Array) -> Array:
    return np.where(np.abs(differences) < 1e-14, 0, differences)
