"""The one route from unprepared rows to the matrix that selectors and models see."""

from typing import Any

from albench.contracts.types import Kind, Matrix, Rows, Scale
from albench.preparation.embedding import embedded_spans
from albench.preparation.encoding import encode_table
from albench.preparation.scaling import Scaler, settle


def take(X: Any, rows: Rows) -> Any:
    """Rows by position, whatever a DataFrame's index says."""
    return X.iloc[rows] if hasattr(X, "iloc") else X[rows]


def prepare(pool: Any, test: Any, kind: Kind, scale: Scale) -> tuple[Matrix, Matrix | None]:
    """Learn the preparation from the pool alone, and apply it to the pool and any test rows.

    Both are checked matrices or typed tables. The results are new objects, safe to freeze.
    """
    spans: list[tuple[slice, float]] = []
    if is_table := hasattr(pool, "iloc"):
        encoded = encode_table(pool, test)
        spans = embedded_spans(pool) + encoded.spans
        pool, test = encoded.pool, encoded.test
    if (scale := settle(scale, kind)) == "none":
        return pool if is_table else pool.copy(), test
    scaler = Scaler.fit(pool, scale, spans)
    test = None if test is None else scaler.transform(test, in_place=is_table)
    return scaler.transform(pool, in_place=is_table), test
