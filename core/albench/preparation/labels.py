"""Labels as people give them, encoded once."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from albench.contracts.types import Array, Task
from albench.errors import InputError


@dataclass(frozen=True, eq=False)
class Labels:
    known: Array
    """Whether each row has a label."""
    values: Array
    """Class numbers from 0, or regression targets; meaningless where not ``known``."""
    task: Task
    classes: list[str]
    """The name of each class number."""


def encode(y: Any, rows: int, task: Task | None = None) -> Labels:
    """Encode one label a row. Only None, NaN and blank text mean unlabelled."""
    column = (
        np.full(rows, np.nan) if y is None else np.asarray(y, dtype=getattr(y, "dtype", object))
    )
    if column.ndim == 2 and column.shape[1] == 1:
        column = column[:, 0]
    if column.shape != (rows,):
        raise InputError(f"y has shape {column.shape}; it needs one label for each of {rows} rows.")
    codes, distinct = pd.factorize(column)
    names = pd.Series(distinct).astype(str).str.strip()
    names = names.where(names != "")
    numbers = pd.to_numeric(names, errors="coerce")
    numeric = numbers.count() == names.count()
    whole = numeric and bool((numbers.dropna() % 1 == 0).all())
    task = task or ("regression" if numeric and not whole else "classification")
    if task == "regression":
        if not numeric:
            raise InputError("A regression target must be numeric.")
        values = np.append(numbers.to_numpy(float), np.nan)[codes]
        return Labels(~np.isnan(values), values, task, [])
    merged, classes = pd.factorize(numbers if numeric else names, sort=True)
    values = np.append(merged, -1)[codes]
    return Labels(values >= 0, values, task, [str(name) for name in classes])
