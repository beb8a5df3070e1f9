"""The engine of all optimal designs: the covariance G of predictions, as rows are observed.

Observing row c turns G into ``G - g gᵀ / (1 + G_cc)``, where g is column c of G.
"""

from abc import ABC, abstractmethod

import numpy as np
from scipy import linalg

from albench.contracts.types import Array, Rows
from albench.numerics.distances import squared_norms
from albench.numerics.factors import triangular_root
from albench.numerics.memory import blocks
from albench.numerics.priors import divide
from albench.numerics.products import product
from albench.numerics.threads import in_parallel

_RECOMPUTE_BELOW = 1e-4
"""Running differences are computed anew once they have fallen to this share of their start."""
_NOTHING_HELD: tuple[dict[int, int], Array] = {}, np.empty((0, 0))


class Posterior(ABC):
    """G, never formed anew: a pick costs two passes over the data."""

    def __init__(self, variance: Array) -> None:
        self.variance = variance
        """The diagonal of G."""
        self.observed: list[int] = []
        """The rows that G is conditioned on, in order."""
        self._weights = np.ones(len(variance))
        self._gwg: Array | None = None
        """The diagonal of G W G, kept up from pick to pick once ``reduction`` has needed it."""
        self._largest_gwg = 0.0
        self._held = _NOTHING_HELD

    def block(self, rows: Rows, columns: Rows | None = None) -> Array:
        """``G[rows][:, columns]``; all columns by default."""
        if columns is not None and len(columns) < len(rows):
            return self.block(columns, rows).T
        places, table = self._held
        if self.holds(rows):
            return _columns(table.take([places[row] for row in rows.tolist()], axis=0), columns)
        return self._block(rows, columns)

    def hold(self, rows: Rows) -> None:
        """Keep a few rows of G at hand and up to date, in place of those held so far."""
        table = np.ascontiguousarray(self._block(rows, None), float)  # BLAS updates it in place
        self._held = {row: place for place, row in enumerate(rows.tolist())}, table

    def holds(self, rows: Rows) -> bool:
        """Whether all of these rows are held."""
        places = self._held[0]
        return 0 < len(rows) <= len(places) and places.keys() >= set(rows.tolist())

    def weigh(self, weights: Array) -> None:
        """Set how much each row's variance counts in ``reduction``."""
        self._weights, self._gwg = weights, None

    def reduction(self, rows: Rows) -> Array:
        """How far the weighted sum of all variances would fall if each of ``rows`` were next."""
        if self._gwg is None or self._gwg.max() < _RECOMPUTE_BELOW * self._largest_gwg:
            self._gwg = self._gwg_diagonal()
            self._largest_gwg = self._gwg.max()
        return np.asarray(np.maximum(self._gwg[rows], 0) / (1 + self.variance[rows]))

    def observe(self, row: int) -> None:
        """Condition on one more row."""
        g = self.block(np.array([row]))[0]
        step = g / (1 + max(g[row], 0))
        if self._gwg is not None:
            column = self._gwg_column(row, g)
            self._gwg += step * (step * column[row] - 2 * column)
        self.variance = np.maximum(self.variance - g * step, 0)
        self.observed.append(row)
        places, table = self._held
        if places:
            linalg.blas.dger(-1.0, g, step[list(places)], a=table.T, overwrite_a=True)
        self._downdate(row, g)

    def observe_all(self, rows: Rows) -> None:
        """Condition on those of ``rows`` that are not observed yet, in one step."""
        if len(new := rows[~np.isin(rows, self.observed)]):
            self._downdate_many(new)
            self.observed += new.tolist()
            self._gwg, self._held = None, _NOTHING_HELD

    @abstractmethod
    def _block(self, rows: Rows, columns: Rows | None) -> Array:
        """``block``, computed anew."""

    @abstractmethod
    def _gwg_diagonal(self) -> Array:
        """The diagonal of G W G, for W the weights."""

    @abstractmethod
    def _gwg_column(self, row: int, g: Array) -> Array:
        """Column ``row`` of G W G."""

    @abstractmethod
    def _downdate(self, row: int, g: Array) -> None: ...

    @abstractmethod
    def _downdate_many(self, rows: Rows) -> None: ...


class FactorPosterior(Posterior):
    """``G = F Fᵀ``, for pools of any size; F has shape (rows, rank) and is never written to.

    It updates the square root, ``F ← F - (F f) fᵀ / (s (s + 1))`` with ``f = F[c]`` and
    ``s = √(1 + f·f)``, which stays accurate where differences of variances cancel. The updates
    are gathered in ``T = I - UᵀV`` and applied to F now and then.

    With ``targets``, rows in F's coordinates, ``reduction`` sums their variances instead.
    """

    _buffer: Array
    _U: Array
    _V: Array

    def __init__(self, F: Array, targets: Array | None = None) -> None:
        super().__init__(squared_norms(F))
        self._targets = targets
        self._restart(F)

    def _block(self, rows: Rows, columns: Rows | None) -> Array:
        left = self._times_TTt(self._F[rows])
        if columns is not None and 6 * len(columns) < len(self._F):  # else copying costs more
            return product(left, self._F[columns].T)
        return _columns(product(left, self._F.T), columns)

    def _times_T(self, A: Array) -> Array:
        return np.asarray(A - (A @ self._U.T) @ self._V)

    def _times_Tt(self, A: Array) -> Array:
        return np.asarray(A - (A @ self._V.T) @ self._U)

    def _times_TTt(self, A: Array) -> Array:
        return self._times_Tt(self._times_T(A))

    def _gwg_diagonal(self) -> Array:
        self._apply_updates()
        F, parts = self._F, blocks(*self._F.shape)
        if self._targets is None:
            self._M = sum(in_parallel(self._weighted_gram, parts))
        else:
            self._M = self._targets.T @ self._targets
        return np.concatenate(in_parallel(lambda at: np.vecdot(F[at] @ self._M, F[at]), parts))

    def _weighted_gram(self, part: slice) -> Array:
        rows = self._F[part] * np.sqrt(self._weights[part, None])
        return np.asarray(rows.T @ rows)

    def _gwg_column(self, row: int, g: Array) -> Array:
        u = self._times_TTt(self._F[row])
        return product(self._F, self._times_TTt(self._M @ u))

    def _downdate(self, row: int, g: Array) -> None:
        f = self._times_T(self._F[row])
        s = np.sqrt(1 + f @ f)
        used = len(self._U) + 1
        self._buffer[:, used - 1] = self._times_Tt(f), f / (s * (s + 1))
        self._U, self._V = self._buffer[:, :used]
        # Beside a huge variance, even one subtraction would swamp the small ones.
        lossy = (
            self._largest_variance > 1e8
            or self.variance.max() < _RECOMPUTE_BELOW * self._largest_variance
        )
        if lossy or used == self._buffer.shape[1]:
            self._apply_updates()

    def _downdate_many(self, rows: Rows) -> None:
        self._apply_updates()
        root = triangular_root(self._F[rows], np.eye(self._F.shape[1]))
        if self._targets is not None:
            self._targets = divide(self._targets, root)
        self._restart(divide(self._F, root))

    def _apply_updates(self) -> None:
        if len(self._U):
            if self._targets is not None:
                self._targets = self._times_T(self._targets)
            F = np.empty_like(self._F)
            in_parallel(lambda at: np.copyto(F[at], self._times_T(self._F[at])), blocks(*F.shape))
            self._restart(F)

    def _restart(self, F: Array) -> None:
        self._F, self.variance = F, squared_norms(F)
        self._gwg, self._held = None, _NOTHING_HELD
        self._largest_variance = self.variance.max()
        self._buffer = np.empty((2, np.clip(F.shape[1], 128, 1024), F.shape[1]))
        self._U, self._V = self._buffer[:, :0]


class DensePosterior(Posterior):
    """``G = G₀ - CᵀC``, for a full-rank prior on a small pool. G₀ is never written to.

    A column costs no pass over G₀ at all. Variances are running differences, so keep those of
    G₀ below about 1e6, or below 100 if it is in single precision.
    """

    def __init__(self, prior: Array) -> None:
        super().__init__(np.maximum(prior.diagonal(), 0))
        self._prior = prior
        self._buffer = self._C = np.empty((0, len(prior)), prior.dtype)

    def _block(self, rows: Rows, columns: Rows | None) -> Array:
        return _columns(self._prior[rows] - self._C[:, rows].T @ self._C, columns)

    def _gwg_diagonal(self) -> Array:
        rows = np.arange(n := len(self._prior))
        sums = in_parallel(lambda at: self.block(rows[at]) ** 2 @ self._weights, blocks(n, 8 * n))
        return np.concatenate(sums)

    def _gwg_column(self, row: int, g: Array) -> Array:
        v = (self._weights * g).astype(self._C.dtype)
        symmetric_product = linalg.get_blas_funcs("symv", dtype=v.dtype)
        return np.asarray(symmetric_product(1.0, self._prior.T, v) - (self._C @ v) @ self._C)

    def _downdate(self, row: int, g: Array) -> None:
        self._append(g[None] / np.sqrt(1 + max(g[row], 0)))

    def _downdate_many(self, rows: Rows) -> None:
        across = self.block(rows)
        root = linalg.cholesky(across[:, rows] + np.eye(len(rows)), lower=True)
        self._append(new := linalg.solve_triangular(root, across, lower=True))
        self.variance = np.maximum(self.variance - squared_norms(new.T), 0)

    def _append(self, new: Array) -> None:
        used, needed = len(self._C), len(self._C) + len(new)
        if needed > len(self._buffer):
            self._buffer = np.empty((2 * needed, len(self._prior)), self._C.dtype)
            self._buffer[:used] = self._C
        self._buffer[used:needed] = new
        self._C = self._buffer[:needed]


def _columns(table: Array, columns: Rows | None) -> Array:
    return table if columns is None else table.take(columns, axis=1)
