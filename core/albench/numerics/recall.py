"""How many positives a search may have missed (Callaghan and Müller-Hansen, 2020).

The latest answers are treated as a random sample of the rows that were then unread. If many
positives were still left, that sample would hardly have held so few. The reasoning is on the safe
side as long as the selector finds positives faster than chance does.
"""

import math
from bisect import bisect_left

import numpy as np
from scipy import special

from albench.contracts.pool import Pool
from albench.contracts.types import Array


def search_record(pool: Pool) -> tuple[Array, int, int]:
    """The arguments ``hits``, ``unread`` and ``known`` of ``recall_p_value`` and its kin.

    Starting labels were not drawn from the unread rows, so they are no part of ``hits``. A row that
    got only abstentions is left out altogether.
    """
    answers, is_positive = pool.answers, pool.labels == pool.positive
    asked, at_start = np.zeros((2, len(pool.priority)), bool)
    asked[answers.rows] = True
    at_start[answers.rows[answers.rounds == 0]] = True
    given = at_start[pool.labeled]
    return is_positive[~given], int(np.count_nonzero(~asked)), int(is_positive[given].sum())


def recall_p_value(hits: Array, unread: int, recall: float = 0.95, known: int = 0) -> float:
    """The p-value of the hypothesis that less than ``recall`` of all positives have been found.

    ``hits`` says for each row read, in order, whether it was positive. ``unread`` rows are left,
    and ``known`` positives were at hand before the search.

    >>> round(recall_p_value(np.arange(600) < 40, unread=200), 3)
    0.018
    """
    return _least_p_value(*_samples(hits), unread, _too_many(hits, recall, known))


def recall_reached(
    hits: Array,
    unread: int,
    recall: float = 0.95,
    confidence: float = 0.95,
    known: int = 0,
    strict: bool = True,
) -> bool:
    """Whether ``recall_p_value`` is small enough to stop. Far quicker than it, when it is not.

    Without ``strict``, small enough is below ``1 - confidence``, as in the paper.
    """
    return _rejects(hits, unread, _too_many(hits, recall, known), confidence, strict)


def most_positives_left(
    hits: Array, unread: int, confidence: float = 0.95, strict: bool = True
) -> int:
    """An upper bound on the positives among the unread rows: the test rejects any larger number.

    >>> most_positives_left(np.arange(600) < 40, unread=200)
    3
    """

    def is_bound(left: int) -> bool:
        return _rejects(hits, unread, left + 1, confidence, strict)

    return bisect_left(range(unread), True, key=is_bound)


def _too_many(hits: Array, recall: float, known: int) -> int:
    """The fewest positives whose being unread would put the recall below its target."""
    found = known + int(np.count_nonzero(hits))
    return math.floor(found / recall + 1e-9) + 1 - found  # 57 / 0.95 must not round to below 60


def _samples(hits: Array) -> tuple[Array, Array]:
    """The sizes of some samples of the latest answers, and the positives in each.

    Of all samples with equally many positives the longest says most, so the others are left out.
    """
    sizes = np.append(np.flatnonzero(hits[::-1]), len(hits))
    return sizes[sizes > 0], np.flatnonzero(sizes > 0)


def _rejects(hits: Array, unread: int, left: int, confidence: float, strict: bool) -> bool:
    level = (1 - confidence) / (_chances(left) if strict else 1)
    sizes, positives = _samples(hits)
    if level <= 0.5:  # a sample as rich as the hypothesis expects has a p-value of 0.5 or more
        poorer = positives < np.ceil((left + positives) * sizes / (unread + sizes))
        sizes, positives = sizes[poorer], positives[poorer]
    if left <= unread:  # a p-value is at least the chance of the very count that was seen
        rare = _chance_of_count(sizes, positives, unread, left) < level * (1 + 1e-6)
        sizes, positives = sizes[rare], positives[rare]
    return _least_p_value(sizes, positives, unread, left) < level


def _chance_of_count(sizes: Array, positives: Array, unread: int, left: int) -> Array:
    """Of exactly so many positives in each sample, if ``left`` are unread."""

    def log_ways(n: Array, k: Array) -> Array:
        return np.asarray(-np.log1p(n) - special.betaln(n - k + 1, k + 1))

    negatives = sizes - positives
    ways = log_ways(left + positives, positives) + log_ways(unread - left + negatives, negatives)
    return np.asarray(np.exp(ways - log_ways(unread + sizes, sizes)))


def _chances(left: int) -> float:
    """How many chances of a false alarm the test has, by trying many samples in every round.

    This is no theorem. It lies above what simulations give for the worst case that the test allows,
    which is reading in random order.
    """
    return 2 + math.log(1 + left) ** 2


def _least_p_value(sizes: Array, positives: Array, unread: int, left: int) -> float:
    """Of the hypothesis that at least ``left`` positives are unread."""
    if left > unread or not len(sizes):
        return float(left <= unread)
    from scipy.stats import hypergeom

    return float(hypergeom.cdf(positives, unread + sizes, left + positives, sizes).min())
