"""Filling a symmetric table in strips that fit the cache, on all cores."""

from collections.abc import Callable
from typing import Any

import numpy as np

from albench import Array
from albench import numerics as nx

_STRIP = 128

Between = Callable[[slice, slice], Array]
"""Gives the entries between some rows and some columns."""


def strips_of(n: int) -> list[slice]:
    return [slice(start, min(start + _STRIP, n)) for start in range(0, n, _STRIP)]


def lower_half(n: int, dtype: Any, between: Between) -> Array:
    """The table up to its diagonal, which is all that a Cholesky factorisation reads."""
    table = np.zeros((n, n), dtype)

    def fill(rows: slice) -> None:
        table[rows, : rows.stop] = between(rows, slice(rows.stop))

    nx.in_parallel(fill, strips_of(n)[::-1])  # the longest first
    return table


def both_halves(n: int, dtype: Any, between: Between) -> Array:
    """The whole table. The upper half is copied, not computed."""
    table = lower_half(n, dtype, between)
    for rows in strips_of(n):
        table[: rows.start, rows] = table[rows, : rows.start].T
    return table
