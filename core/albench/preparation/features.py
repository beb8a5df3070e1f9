"""The one route from unprepared rows to the matrix that selectors and models see."""

from typing import Any

from albench.contracts.types import Kind, Matrix, Rows, Scale
from albench.preparation.matrices import as_matrix
from albench.preparation.scaling import Scaler, settle


def take(X: Any, rows: Rows) -> Any:
    """Rows by position, whatever a DataFrame's index says."""
    return X.iloc[rows] if hasattr(X, "iloc") else X[rows]


def prepare(pool: Any, test: Any, kind: Kind, scale: Scale) -> tuple[Matrix, Matrix | None]:
    """Learn the preparation from the pool alone, and apply it to the pool and any test rows.

    Both come from ``sources.check_features``. The results are new objects, safe to freeze.
    """
    if hasattr(pool, "iloc"):
        pool, test = as_matrix(pool), None if test is None else as_matrix(test)
    if (scale := settle(scale, kind)) == "none":
        return pool.copy(), test
    scaler = Scaler.fit(pool, scale)
    return scaler.transform(pool), None if test is None else scaler.transform(test)
