"""Labels as people give them, encoded once."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from albench.contracts.types import Array, Task
from albench.errors import InputError
from albench.feedback import note
from albench.preparation import cells


@dataclass(frozen=True, eq=False)
class Labels:
    known: Array
    """Whether each row has a label."""
    values: Array
    """Class numbers from 0, or regression targets; meaningless where not ``known``."""
    task: Task
    classes: list[str]
    """The name of each class number."""

    def __str__(self) -> str:
        if self.task == "regression":
            return "a regression target (--task classification overrides)"
        shown = ", ".join(self.classes[:6]) + ", …" * (len(self.classes) > 6)
        return f"{len(self.classes)} class{'es' * (len(self.classes) != 1)} ({shown})"


def as_column(y: Any, rows: int) -> Any:
    """One label a row as a Series, by position."""
    if y is None:
        return pd.Series(np.full(rows, np.nan))
    column = np.asarray(y, dtype=None if hasattr(y, "shape") else object)
    if column.ndim == 2 and column.shape[1] == 1:
        column = column[:, 0]
    if column.shape != (rows,):
        raise InputError(f"y has shape {column.shape}; it needs one label for each of {rows} rows.")
    return pd.Series(column.astype(str) if column.dtype.kind == "S" else column)


def encode(column: Any, task: Task | None = None, decimal: str | None = None) -> Labels:
    """Only None, NaN and blank text mean unlabelled. Case and padding make no new class."""
    codes, distinct = pd.factorize(column)
    spelled = pd.Series(distinct)
    if spelled.dtype.kind in "fiu":
        keys, values = spelled, spelled.to_numpy(float)
        words = missing = np.zeros(len(values), bool)
    else:
        keys = cells.folded(spelled)
        values = cells.numbers(keys, decimal or "point")
        for mark in ("point", "comma"):  # batches may come back from another spreadsheet
            values = np.where(np.isnan(values), cells.numbers(keys, None, mark), values)
        missing = cells.gaps(keys)
        words, keys = np.isnan(values) & ~missing, keys.where(keys != "")
    if np.isinf(values).any() and not words.any():
        raise InputError(f"The label in row {_first_row(codes, np.isinf(values))} is infinite.")
    if task is None:
        mostly_numbers = not words.any() or (len(values) > 20 and words.mean() < 0.1)
        is_amount = mostly_numbers and _is_amount(
            np.unique(values[~np.isnan(values)]), (codes >= 0).sum()
        )
        task = "regression" if is_amount else "classification"
    if task == "regression":
        if words.any():
            raise InputError(
                f"The label '{spelled[np.argmax(words)]}' in row {_first_row(codes, words)} is no "
                "number. Correct it, or pass --task classification."
            )
        targets = np.append(values, np.nan)[codes]
        return Labels(~np.isnan(targets), targets, task, [])
    # 1, 1.0 and 01 are one class, and numbers sort as numbers. But 1a is not 1.
    values = pd.to_numeric(keys, errors="coerce").to_numpy(float)
    largest = np.abs(np.nan_to_num(values)).max(initial=0)
    numeric = (np.isnan(values) == keys.isna()).all() and largest < 2**53
    merged, names = pd.factorize(values if numeric else keys, sort=True)
    spellings = spelled.astype(str)[merged >= 0].groupby(merged[merged >= 0])
    if not numeric and (spellings.size() > 1).any():
        variants = spellings.get_group(spellings.size().idxmax())
        note(
            f"Labels that differ in case or padding count as one: {', '.join(map(repr, variants))}."
        )
    numbered = np.append(merged, -1)[codes]
    classes = (
        [f"{name:.15g}" for name in names] if numeric else spellings.first().str.strip().tolist()
    )
    return Labels(numbered >= 0, numbered, task, classes)


def _first_row(codes: Array, marked: Array) -> int:
    return int(np.argmax(codes == np.argmax(marked)))


def _is_amount(distinct: Array, count: int) -> bool:
    """Whether numeric labels measure something, rather than name classes."""
    if len(distinct) == 0:
        return False
    low, high, repeated = distinct[0], distinct[-1], count >= 2 * len(distinct)
    if (distinct % 1 != 0).any():
        return True
    if len(distinct) <= 20:
        return not repeated and high > 100
    numbered_from_start = -1 <= low <= 1 + 0.15 * high and high <= 100
    gapless = low in (0, 1) and len(distinct) == high - low + 1
    return not (numbered_from_start or (gapless and repeated))
