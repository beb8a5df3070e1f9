"""ALNR's convex problem (equation 4), solved by block descent on a working set.

    minimise  ‖X - AᵀX‖²  +  Σ_ij cost_ij |A_ij|  +  Σ_i λ_i max_j |A_ij|

A is very sparse at the optimum. So sweeps visit only entries that are in use or would pay
their way, and a check of all entries decides when to stop.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from albench import Array, Matrix, Rows, note
from albench import numerics as nx
from albench_plugins.selectors.alnr.sweeps import correlate, descend

_HISTORY = 6
"""Sweeps between extrapolations."""
_MAX_CHECKS = 300


@dataclass
class Entries:
    """Some entries of A, row by row."""

    starts: Rows
    columns: Array
    cost: Array
    a: Array

    def per_row(self, reduce: np.ufunc, values: Array) -> Array:
        out = np.zeros(len(self.starts) - 1)
        filled = np.flatnonzero(np.diff(self.starts))
        out[filled] = reduce.reduceat(values, self.starts[filled])
        return out

    def only(self, places: Rows) -> "Entries":
        starts = np.searchsorted(places, self.starts)
        return Entries(starts, self.columns[places], self.cost[places], self.a[places])


class Reconstruction:
    """Holds A between calls of ``solve``, so that each starts from the one before."""

    def __init__(self, X: Array, cost: Matrix) -> None:
        self._X, self._R = X.copy(), X.copy()
        self._lengths = np.sqrt(nx.squared_norms(X))
        starts, columns = cost.indptr.astype(np.intp), cost.indices.astype(np.int32)
        self._all = Entries(starts, columns, cost.data, np.zeros(cost.nnz))
        self._working = self._all.only(np.empty(0, np.intp))
        """Holds every weight that is not zero."""
        self._check_all()

    def importance(self) -> Array:
        """Each row's sup-norm, by which the paper ranks."""
        return self._working.per_row(np.maximum, np.abs(self._working.a))

    def pressure(self) -> Array:
        """For each row, the λ below which it would come into use."""
        return self._pressure

    def objective(self, lam: Array) -> float:
        return _objective(self._working, self._R, lam)

    def solve(self, lam: Array, tolerance: float) -> None:
        """Descend until the objective is within ``tolerance`` of its minimum, relatively."""
        for _ in range(_MAX_CHECKS):
            gap = _gap(self._working, self._correlations(self._working), self._pressure, lam)
            enough = tolerance * self.objective(lam) + 1e-13 * float(np.sum(self._lengths**2))
            if gap <= enough:
                return
            places = self._promising(lam)
            self._working = self._all.only(places)
            self._descend(self._working, lam, max(0.05 * gap, 0.5 * enough))
            self._all.a[places] = self._working.a
            self._check_all()
        note(f"stopped short of the optimum, by at most {gap / self.objective(lam):.0e} of it")

    def _check_all(self) -> None:
        profits = _profits(self._all, self._correlations(self._all))
        self._pays, self._pressure = profits > 0, self._all.per_row(np.add, profits)

    def _promising(self, lam: Array) -> Rows:
        """Entries in use, and those that would pay in rows that are used or most want to be."""
        entries, used = self._all, self.importance() > 0
        excess = np.where(used, 0, self.pressure() - lam)
        eager = np.argsort(-excess, kind="stable")[: max(32, 2 * used.sum())]
        used[eager[excess[eager] > 0]] = True
        pays = np.repeat(used, np.diff(entries.starts)) & self._pays
        return np.flatnonzero(pays | (entries.a != 0))

    def _descend(self, working: Entries, lam: Array, enough: float) -> None:
        history, scratch = np.empty((_HISTORY, len(working.a))), np.empty(len(working.a))
        parts = working.starts, working.columns, working.cost
        for _ in range(100):
            for past in history:
                descend(self._X, self._R, lam, *parts, working.a, scratch)
                past[:] = working.a
            slopes = self._correlations(working)
            pressure = working.per_row(np.add, _profits(working, slopes))
            if _gap(working, slopes, pressure, lam) <= enough:
                return
            self._extrapolate(working, history, lam)
        descend(self._X, self._R, lam, *parts, working.a, scratch)

    def _extrapolate(self, working: Entries, history: Array, lam: Array) -> None:
        """Anderson's method: jump to where the last sweeps are heading, if that is better."""
        steps = np.diff(history, axis=0)
        gram = steps @ steps.T
        ridge = (1e-10 * np.trace(gram) + 1e-300) * np.eye(len(gram))
        weights = np.linalg.solve(gram + ridge, np.ones(len(gram)))
        guess = Entries(
            working.starts, working.columns, working.cost, weights @ history[1:] / weights.sum()
        )
        A = sparse.csr_array((guess.a, guess.columns, guess.starts), shape=(len(self._X),) * 2)
        R = self._X - A.T @ self._X
        if _objective(guess, R, lam) < _objective(working, self._R, lam):
            working.a, self._R = guess.a, R

    def _correlations(self, entries: Entries) -> Array:
        sizes = np.array([self._lengths, np.sqrt(nx.squared_norms(self._R))])
        out = np.empty(len(entries.a))
        correlate(
            self._X, self._R, sizes, entries.starts, entries.columns, entries.cost, entries.a, out
        )
        return out


def _profits(entries: Entries, slopes: Array) -> Array:
    """By how much each entry's slope exceeds its cost, if at all."""
    profits = np.abs(slopes)
    np.maximum(profits, entries.cost, out=profits)
    profits -= entries.cost
    return profits


def _penalty(entries: Entries, lam: Array) -> float:
    sizes = np.abs(entries.a)
    largest = entries.per_row(np.maximum, sizes)
    return float(entries.cost @ sizes + lam[largest > 0] @ largest[largest > 0])


def _objective(entries: Entries, R: Array, lam: Array) -> float:
    return float(np.vdot(R, R)) + _penalty(entries, lam)


def _gap(entries: Entries, slopes: Array, pressure: Array, lam: Array) -> float:
    """The duality gap over weights no larger than 1, or than the largest present one."""
    violation = np.maximum(pressure - lam, 0).sum()
    bound = np.abs(entries.a).max(initial=1)
    return float(_penalty(entries, lam) - slopes @ entries.a + bound * violation)
