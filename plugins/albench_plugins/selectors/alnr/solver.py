"""ALNR's convex problem (equation 4), solved by block descent on a working set.

    minimise  ‖X - AᵀX‖²  +  Σ_ij cost_ij |A_ij|  +  Σ_i λ_i max_j |A_ij|

A is very sparse at the optimum. So sweeps visit only entries that are in use or would pay
their way, and a check of all entries decides when to stop. ``sweeps`` explains the terms.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from albench import Array, Matrix, Rows, note
from albench import numerics as nx
from albench_plugins.selectors.alnr import sweeps
from albench_plugins.selectors.alnr.descent import Entries, descend

_MAX_CHECKS = 300
_WORK_A_BLOCK = 2**22
"""Multiplications that are worth handing to a thread."""


class Reconstruction:
    """Holds A between calls of ``solve``, so that each starts from the one before."""

    def __init__(self, X: Array, cost: Matrix) -> None:
        self._X, self._R, self._squares = X.copy(), X.copy(), nx.squared_norms(X)
        self._axis = nx.unit_rows(X.mean(axis=0, keepdims=True))[0]
        self._x_parts = self._parts(self._X, self._squares)
        self._all = cost.indptr.astype(np.intp), cost.indices.astype(np.uint32), cost.data
        self._pays = np.zeros(cost.nnz, bool)
        self._places = np.empty(0, np.intp)
        """Where the working entries are among all. They hold every weight that is not zero."""
        self._working = self._entries(self._places)
        self._bound_pressure()

    def importance(self) -> Array:
        """Each row's sup-norm, by which the paper ranks."""
        return self._working.per_row(np.maximum, np.abs(self._working.a))

    def pressure(self, above: Array | float = 0) -> Array:
        """For each row, the λ below which it would come into use; 0 unless that is ``above``."""
        self._check(self._pressure > above)
        return np.where(self._pressure > above, self._pressure, 0)

    def largest_pressure(self, among: Array) -> float:
        """The largest of the rows in a mask."""
        leader = np.arange(len(among)) == np.argmax(np.where(among, self._pressure, -1))
        self._check(leader)
        level = self._pressure[leader & among].max(initial=0)
        return float(self.pressure(np.where(among, level, np.inf)).max(initial=level))

    def objective(self, lam: Array) -> float:
        return self._error + self._working.penalty(self._working.a, lam)

    def solve(self, lam: Array, tolerance: float) -> None:
        """Descend until the objective is within ``tolerance`` of its minimum, relatively."""
        for _ in range(_MAX_CHECKS):
            working = self._working
            slopes = sweeps.correlate(self._X, self._R, working.starts, working.columns)
            gap = working.gap(slopes, self.pressure(lam), lam)
            enough = tolerance * self.objective(lam) + 1e-13 * float(self._squares.sum())
            if gap <= enough:
                return
            self._renew_working_set(lam)
            goal = max(0.05 * gap, 0.5 * enough)
            descend(self._X, self._R, self._squares, self._working, lam, goal)
            self._bound_pressure()
        note(f"stopped short of the optimum, by at most {gap / self.objective(lam):.0e} of it")

    def _renew_working_set(self, lam: Array) -> None:
        """Entries in use, and those that would pay in rows that are used or most want to be."""
        starts, used = self._all[0], self.importance() > 0
        excess = np.where(used, 0, self.pressure(lam) - lam)
        eager = np.argsort(-excess, kind="stable")[: max(32, 2 * used.sum())]
        used[eager[excess[eager] > 0]] = True
        self._check(used)
        wanted = np.repeat(used, np.diff(starts))
        wanted &= self._pays
        in_use, weights = (each[self._working.a != 0] for each in (self._places, self._working.a))
        wanted[in_use] = True
        self._places = np.flatnonzero(wanted)
        self._working = self._entries(self._places)
        self._working.a[np.searchsorted(self._places, in_use)] = weights

    def _entries(self, places: Rows) -> Entries:
        starts, columns, cost = self._all
        weights = np.zeros(len(places))
        return Entries(np.searchsorted(places, starts), columns[places], cost[places], weights)

    def _bound_pressure(self) -> None:
        """After R has changed, give each row an upper bound that costs no inner product.

        Lifted rows lie close to their mean's direction, so the bound rules out nearly all rows.
        """
        squares = nx.squared_norms(self._R)
        self._error, self._r_parts = float(squares.sum()), self._parts(self._R, squares)
        bounds = partial(sweeps.bound_profits, self._x_parts, self._r_parts, *self._all)
        self._pressure = self._for_rows(bounds, np.arange(len(squares)), 2)
        self._checked = np.zeros(len(squares), bool)

    def _check(self, wanted: Array) -> None:
        """Replace the bounds of the rows in a mask by their pressure."""
        rows = np.flatnonzero(wanted & ~self._checked)
        parts = self._x_parts, self._r_parts
        sums = partial(sweeps.sum_profits, self._X, self._R, *parts, *self._all, self._pays)
        self._pressure[rows] = self._for_rows(sums, rows, self._X.shape[1])
        self._checked[rows] = True

    def _for_rows(self, function: Callable[[Rows], Array], rows: Rows, work: int) -> Array:
        """``function(rows)`` on all cores, given the multiplications that one entry takes."""
        count = 1 + work * np.diff(self._all[0])[rows].sum() // _WORK_A_BLOCK
        return np.concatenate(nx.in_parallel(function, np.array_split(rows, count)))

    def _parts(self, rows: Array, squares: Array) -> Array:
        """Each row's length along the mean row and across it, with room for rounding."""
        along = np.abs(nx.product(rows, self._axis))
        return np.column_stack([along, np.sqrt(np.maximum(squares * (1 + 1e-12) - along**2, 0))])
