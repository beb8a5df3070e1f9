"""Greedy maximisation of a gain that can only shrink as rows are taken."""

from collections.abc import Callable, Iterator

import numpy as np

from albench.contracts.types import Array, Rows
from albench.numerics.ties import TOLERANCE, best_row


def lazy_greedy(gain: Callable[[Rows], Array], candidates: Rows, priority: Rows) -> Iterator[int]:
    """Yield the candidate with the largest gain, again and again.

    ``gain(rows)`` gives the present gain of some rows; update what it reads between picks.
    Gains must never be negative and never rise. An old gain is then an upper bound, so only the
    rows that could still win are evaluated again, and the picks equal those of plain greedy.

    >>> covers, covered = np.array([[1, 1, 0], [1, 0, 0], [0, 0, 1]]), np.zeros(3)
    >>> rows = np.arange(3)
    >>> picks = lazy_greedy(lambda some: covers[some] @ (1 - covered), rows, rows)
    >>> covered[:] = covers[next(picks)]
    >>> next(picks)
    2
    """
    bound = np.array(gain(candidates), dtype=float)
    negligible = 1e-13 * bound.max(initial=0)
    stale = np.zeros(len(bound), bool)
    for _ in range(len(candidates)):
        batch = 16
        while True:
            level = max(bound[~stale].max(initial=0) * (1 - TOLERANCE), negligible)
            doubtful = np.flatnonzero(stale & (bound >= level))
            if not len(doubtful):
                break
            if len(doubtful) > batch:
                doubtful = doubtful[np.argpartition(bound[doubtful], -batch)[-batch:]]
            bound[doubtful], stale[doubtful] = gain(candidates[doubtful]), False
            batch *= 2
        bound[bound <= negligible] = 0
        row = best_row(candidates, bound, priority)
        yield row
        others = candidates != row
        candidates, bound = candidates[others], bound[others]
        stale = bound > 0
