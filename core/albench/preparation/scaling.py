"""Scaling, so that results do not depend on units."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from albench import numerics as nx
from albench.contracts.types import Array, Kind, Matrix, Scale
from albench.errors import InputError
from albench.preparation import units
from albench.preparation.encoding import numbers_outside_vectors
from albench.preparation.matrices import UsedColumns, has_mostly_empty_columns

DESCRIPTIONS = {
    "standard": "each column standardised",
    "global": "centred and divided by one factor",
    "none": "used as given",
}

Span: TypeAlias = tuple[slice | Array, float]
"""Columns that share one factor, and the total variance that it gives them."""

_TINY = 1e-100
_LIFT = 2.0**700
"""Squares of tiny values round to 0, so such values are first multiplied by this."""


def resolve_scale(scale: Scale, X: Any, kind: Kind | None) -> Scale:
    """What ``auto`` comes to for this checked matrix or typed table. A stated kind decides."""
    if scale != "auto":
        return scale
    if kind is None:
        step = 1 + X.shape[0] // units.SAMPLE_ROWS
        sample = numbers_outside_vectors(X.iloc[::step]) if hasattr(X, "iloc") else X[::step]
        if has_mostly_empty_columns(sample):
            sample = UsedColumns(sample).transform(sample)
        kind = "features" if units.share_one_unit(sample) else "table"
    return "standard" if kind == "table" else "global"


@dataclass(frozen=True, eq=False)
class Scaler:
    """Gives each column outside the spans unit variance.

    Sparse matrices are not centred, which would fill them.
    """

    mean: Array
    spread: Array

    @classmethod
    def fit(cls, X: Matrix, spans: Sequence[Span]) -> "Scaler":
        mean, spread = _mean_and_spread(X, spans)
        tiny = (spread < _TINY) & (abs(mean) < _TINY)
        if tiny.any() and abs(X[:, tiny]).max() > 0:
            with np.errstate(over="ignore", invalid="ignore"):  # in the other columns
                spread[tiny] = _mean_and_spread(X * _LIFT, spans)[1][tiny] / _LIFT
            if np.any((spread > 0) & (spread < np.finfo(float).tiny)):
                raise InputError(
                    "A column's values all lie within 1e-307 of 0. Use a smaller unit."
                )
        return cls(mean, np.where(spread > 0, spread, 1))

    def transform(self, X: Matrix, in_place: bool = False) -> Matrix:
        if sparse.issparse(X):
            values = X.data / self.spread[X.indices]
            return sparse.csr_array((values, X.indices.copy(), X.indptr.copy()), shape=X.shape)
        scaled, factor = X if in_place else np.empty(X.shape), 1 / self.spread
        for part in _cache_sized(X):
            np.subtract(X[part], self.mean, out=scaled[part])
            scaled[part] *= factor
        return scaled


def _mean_and_spread(X: Matrix, spans: Sequence[Span]) -> tuple[Array, Array]:
    mean = np.ones(X.shape[0]) @ X / X.shape[0]
    if sparse.issparse(X):
        variance = np.maximum(X.power(2).mean(axis=0) - mean**2, 0)
        constant = variance <= 1e-14 * mean**2
    else:
        centred = (X[part] - mean for part in _cache_sized(X))
        variance = sum(np.einsum("ij,ij->j", block, block) for block in centred) / len(X)
        constant = variance <= (len(X) * np.finfo(float).eps * mean) ** 2
    variance[constant] = 0
    for columns, total in spans:
        variance[columns] = variance[columns].sum() / total
    return mean, np.sqrt(variance)


def _cache_sized(X: Array) -> list[slice]:
    return nx.blocks(len(X), 64 * X.shape[1])
