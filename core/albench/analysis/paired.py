"""Tests on paired differences."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal, TypeVar

import numpy as np
from scipy import special

from albench.contracts.types import Array

LEVEL = 0.05
MIN_PAIRS = 6
"""With fewer, a clean sweep by one side or the other happens by chance too often."""
MIN_FOR_INTERVAL = 3
"""An interval from two repeats is wider than any scale that scores are shown on."""

Finding = Literal["better", "worse", "inconclusive"]
Key = TypeVar("Key")


@dataclass(frozen=True)
class Difference:
    """A paired difference, signed so that more is better."""

    pairs: int
    mean: float
    low: float | None
    """The ends of the interval; None if the pairs set no bounds."""
    high: float | None
    p: float
    finding: Finding = "inconclusive"
    typical: float | None = None
    """Across data sets only: the median of all pairwise means (Hodges and Lehmann), which one
    extreme data set cannot move far. The test and the interval are then about this value."""
    level: float = LEVEL
    """The level at which the interval was drawn; lower if the test is one of several."""

    @property
    def margin(self) -> float | None:
        """Half the width of a t-test's interval; None if it is not worth showing."""
        return None if self.high is None or self.pairs < MIN_FOR_INTERVAL else self.high - self.mean


Test = Callable[[float], Difference]
"""A test that waits for the level at which to draw its interval."""


def margin_of_error(values: Array) -> Array:
    """Half the width of the 95% t interval for the mean along the first axis."""
    n = len(values)
    return np.asarray(t_quantile(LEVEL, n) * values.std(axis=0, ddof=1) / np.sqrt(n))


def t_quantile(level: float, repeats: int) -> float:
    """How many standard errors a two-sided interval reaches to either side."""
    return -float(special.stdtrit(repeats - 1, level / 2))


def widening(repeats: int, correlation: float) -> float:
    """How many times the usual standard error of a mean is too small, if repeats correlate."""
    return float(np.sqrt(1 + repeats * correlation / (1 - correlation)))


def t_test(differences: Array, level: float = LEVEL, *, correlation: float = 0.0) -> Difference:
    """The two-sided paired t-test for repeats on one data set, with a 95% interval.

    With the ``correlation`` between two repeats, it is Nadeau and Bengio's corrected test.
    """
    differences = _without_rounding(differences)
    n, mean = len(differences), float(differences.mean())
    if n < 2 or correlation >= 1:  # then there is only one observation
        return Difference(n, mean, None, None, 1.0)
    error = differences.std(ddof=1) / np.sqrt(n) * widening(n, correlation)
    half = float(t_quantile(level, n) * error)
    p = 2 * special.stdtr(n - 1, -abs(mean) / error) if error else float(mean == 0)
    return Difference(n, mean, mean - half, mean + half, float(p), level=level)


def signed_rank_test(differences: Array, level: float = LEVEL) -> Difference:
    """Wilcoxon's exact test for data sets, whose differences may be far from normal.

    "Better" and "worse" are each tested one-sided at ``level``, and so is each end of the
    interval. Two-sided, even seven wins in seven could not single out one of five selectors.
    A difference of zero counts against either finding.
    """
    differences = _without_rounding(differences)
    n = len(differences)
    # Wilcoxon's statistic is the number of these means that lie on one side of zero.
    means = np.sort(np.add.outer(differences, differences)[np.triu_indices(n)]) / 2
    chances = _signed_rank_distribution(n)
    p = chances[min(np.count_nonzero(means <= 0), np.count_nonzero(means >= 0))]
    low = high = None
    if outside := np.count_nonzero(chances < level):
        low, high = float(means[outside - 1]), float(means[-outside])
    return Difference(
        n,
        float(differences.mean()),
        low,
        high,
        float(p),
        level=level,
        typical=float(np.median(means)),
    )


@cache
def _signed_rank_distribution(n: int) -> Array:
    """The chance of a rank sum of at most 0, 1, 2, ..., if each rank's sign is a coin toss."""
    chances = np.ones(1)
    for rank in range(1, n + 1):
        chances = (np.pad(chances, (0, rank)) + np.pad(chances, (rank, 0))) / 2
    return np.minimum(np.cumsum(chances), 1)


def holm(tests: Mapping[Key, Test]) -> dict[Key, Difference]:
    """Correct the tests for their number, and draw the conclusions.

    Each interval is drawn at the level that its test had to meet, so it leaves out zero just
    when the corrected p-value is below 5%.
    """
    plain = {key: test(LEVEL).p for key, test in tests.items()}
    judged, p, still_open = {}, 0.0, len(tests)
    for place, key in enumerate(sorted(plain, key=plain.__getitem__)):
        p = min(1.0, max(p, (len(tests) - place) * plain[key]))
        level = LEVEL / still_open
        judged[key] = result = replace(tests[key](level), p=p)
        if p < LEVEL:
            still_open -= 1
            if result.pairs >= MIN_PAIRS:
                judged[key] = replace(
                    result, finding="better" if (result.low or 0) > 0 else "worse"
                )
    return {key: judged[key] for key in tests}


def who_beats_whom(
    names: Iterable[str], tests: Mapping[tuple[str, str], Difference]
) -> dict[str, list[str]]:
    """For each name, those that it is significantly better than; from tests of pairs."""
    beats: dict[str, list[str]] = {name: [] for name in names}
    for (one, other), test in tests.items():
        if test.finding == "better":
            beats[one].append(other)
        elif test.finding == "worse":
            beats[other].append(one)
    return beats


def _without_rounding(differences: Array) -> Array:
    return np.where(np.abs(differences) < 1e-14, 0, differences)
