"""Choosing the best rows, so that neither rounding nor row order decides."""

import numpy as np

from albench.contracts.types import Array, Rows

TOLERANCE = 1e-9
"""Values tie if they differ by less than this, relative to the largest."""


def best_row(rows: Rows, scores: Array, priority: Rows) -> int:
    """The row with the highest score; in a tie, the one with the lowest priority.

    ``scores`` has one value for each of ``rows``; ``priority`` is ``pool.priority``.
    """
    top = scores.max()
    tied = rows[scores >= top - TOLERANCE * abs(top)]
    return int(tied[np.argmin(priority[tied])])


def best_rows(
    rows: Rows,
    scores: Array,
    priority: Rows,
    n: int,
    *,
    then: Array | None = None,
    tolerance: float = TOLERANCE,
) -> Rows:
    """The ``n`` rows with the highest scores, best first.

    Ties go to the higher value of ``then``, if given, and then to the lower priority.

    >>> best_rows(np.arange(3), np.array([1.0, 2.0, 2.0]), np.array([0, 2, 1]), 2)
    array([2, 1])
    """
    if not np.isfinite(scores).all():
        raise ValueError("scores must be finite")
    slack = tolerance * np.abs(scores).max()
    near = np.flatnonzero(scores >= np.partition(scores, -n)[-n] - slack)
    keys = [priority[rows[near]]]
    if then is not None:
        keys.append(_tiers(then[near], tolerance * np.abs(then).max()))
    return rows[near[np.lexsort([*keys, _tiers(scores[near], slack)])[:n]]]


def _tiers(scores: Array, slack: float) -> Rows:
    """0 for the best scores, and one more after each gap that is wider than the slack."""
    order = np.argsort(-scores)
    tiers = np.zeros(len(scores), np.intp)
    tiers[order[1:]] = np.cumsum(-np.diff(scores[order]) > slack)
    return tiers
