"""Block descent on a few entries of A, the working set. ``sweeps`` explains the terms."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from albench import Array, Rows
from albench_plugins.selectors.alnr import sweeps

_HISTORY = 6
"""Sweeps between extrapolations."""
_MAX_LINKS = 20_000_000
_FEATURES_A_LINK = 6
"""Following one coupling takes about as long as reading so many features."""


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

    def penalty(self, a: Array, lam: Array) -> float:
        largest = self.per_row(np.maximum, sizes := np.abs(a))
        return float(self.cost @ sizes + lam[largest > 0] @ largest[largest > 0])

    def gap(self, slopes: Array, pressure: Array, lam: Array) -> float:
        """The duality gap over weights no larger than 1, or than the largest present one."""
        violation = np.maximum(pressure - lam, 0).sum()
        bound = np.abs(self.a).max(initial=1)
        return float(self.penalty(self.a, lam) - slopes @ self.a + bound * violation)


def descend(X: Array, R: Array, squares: Array, entries: Entries, lam: Array, gap: float) -> None:
    """Change the entries' weights, and R with them, until their own duality gap is so small."""
    links = np.sum(np.bincount(entries.columns) ** 2)
    is_wide = links < min(len(entries.a) * X.shape[1] / _FEATURES_A_LINK, _MAX_LINKS)
    state = (_Couplings if is_wide else _Residuals)(X, R, squares, entries)
    history = np.empty((_HISTORY, len(entries.a)))
    for _ in range(100):
        for past in history:
            state.sweep(lam)
            past[:] = entries.a
        slopes = state.slopes()
        pressure = entries.per_row(np.add, np.maximum(np.abs(slopes) - entries.cost, 0))
        if entries.gap(slopes, pressure, lam) <= gap:
            break
        state.move_to(guess := _extrapolated(history))
        saved = (slopes + state.slopes()) @ (guess - history[-1]) / 2  # the error is quadratic
        if not saved > entries.penalty(guess, lam) - entries.penalty(history[-1], lam):
            state.move_to(history[-1])
    else:
        state.sweep(lam)
    state.finish()


def _extrapolated(history: Array) -> Array:
    """Anderson's method: where the last sweeps are heading."""
    steps = np.diff(history, axis=0)
    gram = steps @ steps.T
    ridge = (1e-10 * np.trace(gram) + 1e-300) * np.eye(len(gram))
    weights = np.linalg.solve(gram + ridge, np.ones(len(gram)))
    return np.asarray(weights / weights.sum() @ history[1:])


@dataclass
class _Residuals:
    """Reads the slopes from R, at a cost that grows with the features."""

    X: Array
    R: Array
    squares: Array
    entries: Entries

    def sweep(self, lam: Array) -> None:
        e = self.entries
        sweeps.sweep_residuals(self.X, self.R, self.squares, lam, e.starts, e.columns, e.cost, e.a)

    def slopes(self) -> Array:
        return sweeps.correlate(self.X, self.R, self.entries.starts, self.entries.columns)

    def move_to(self, a: Array) -> None:
        e = self.entries
        sweeps.subtract(self.X, self.R, e.starts, e.columns, a - e.a)
        e.a[:] = a

    def finish(self) -> None:
        """Leave R up to date."""


@dataclass
class _Couplings(_Residuals):
    """Keeps the slopes up without R, at a cost that grows with the entries of a column.

    Raising entry (k, j) lowers only the slopes of the entries (i, j), by 2 x_i·x_k.
    """

    def __post_init__(self) -> None:
        e, n = self.entries, len(self.X)
        self._start, self._slopes = e.a.copy(), super().slopes()
        by_column = np.argsort(e.columns, kind="stable").astype(np.uint32)
        sizes = np.bincount(e.columns, minlength=n)
        links = np.append(0, np.cumsum(sizes[e.columns]))
        shifts = (np.cumsum(sizes) - sizes)[e.columns] - links[:-1]
        others = by_column[np.arange(links[-1]) + np.repeat(shifts, sizes[e.columns])]
        products = sweeps.couple(self.X, np.repeat(np.arange(n), np.diff(e.starts)), links, others)
        self._arrays = links, others, products
        self._table = sparse.csr_array((products, others, links), shape=(len(e.a),) * 2)

    def sweep(self, lam: Array) -> None:
        e = self.entries
        sweeps.sweep_couplings(
            *self._arrays, self._slopes, self.squares, lam, e.starts, e.cost, e.a
        )

    def slopes(self) -> Array:
        return self._slopes.copy()

    def move_to(self, a: Array) -> None:
        self._slopes -= 2 * (self._table @ (a - self.entries.a))
        self.entries.a[:] = a

    def finish(self) -> None:
        e = self.entries
        sweeps.subtract(self.X, self.R, e.starts, e.columns, e.a - self._start)
