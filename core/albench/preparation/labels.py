"""Labels as people give them, encoded once."""

import ast
import contextlib
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from albench.contracts.types import Array, Task
from albench.errors import InputError
from albench.feedback import note
from albench.preparation import spelling
from albench.preparation.messages import listed_rows

_LIST_AS_TEXT = r"""\[\s*(["'\[{].*|-?\d+\s*)?\]|\{["']choices["'].*\}"""


@dataclass(frozen=True, eq=False)
class Labels:
    known: Array
    """Whether each row has a label."""
    values: Array
    """Class numbers from 0, or regression targets; meaningless where not ``known``."""
    task: Task
    classes: list[str]
    """The name of each class number."""
    originals: Array = field(default_factory=lambda: np.empty(0))
    """Each class as the user first gave it: a string, a number, or any other value."""

    def decode(self, values: Any) -> Array:
        """Class numbers as the user's own labels. Regression targets stay as they are."""
        if self.task == "regression":
            return np.asarray(values, float)
        return np.asarray(self.originals[np.asarray(values, np.intp)])

    def encode(self, column: Any, decimal: str | None = None) -> Array:
        """More labels in these class numbers, as floats; NaN where blank. No class may be new."""
        if self.task == "regression":
            return encode(column, self.task, decimal).values
        given = encode(column, self.task)
        both = encode(pd.Series([*self.originals, *given.originals], dtype=object), self.task)
        own, theirs = np.split(both.values, [len(self.classes)])
        numbers = pd.Series(np.arange(len(own)), own).groupby(level=0).first().reindex(theirs)
        if numbers.isna().any():
            new = given.classes[np.argmax(numbers.isna())]
            raise InputError(f"The label '{new}' is none of the classes.")
        return np.asarray(np.append(numbers.to_numpy(float), np.nan)[given.values])

    def counts(self) -> Array:
        """The number of rows in each class."""
        return np.bincount(self.values[self.known], minlength=len(self.classes))

    def __str__(self) -> str:
        if self.task == "regression":
            return "a regression target (--task classification overrides)"
        counts = self.counts()
        shown = [f"{name}: {count:,}" for name, count in zip(self.classes, counts, strict=True)]
        if len(shown) > 12:  # the largest and the smallest
            order = np.argsort(-counts, kind="stable")
            shown = [*(shown[k] for k in order[:5]), "…", *(shown[k] for k in order[-3:])]
        return f"{len(counts)} class{'es' * (len(counts) != 1)} ({', '.join(shown)})"


def as_column(y: Any, rows: int, name: str = "y") -> Any:
    """One value a row as a Series, by position."""
    if y is None:
        return pd.Series(np.full(rows, np.nan))
    if isinstance(y, pd.Series) and len(y) == rows and isinstance(y.dtype, pd.StringDtype):
        return y.reset_index(drop=True)
    is_extension = isinstance(y, pd.Series) and not isinstance(y.dtype, np.dtype)
    column = np.asarray(
        y.astype(object) if is_extension else y, None if hasattr(y, "shape") else object
    )
    if column.ndim == 2 and column.shape[1] == 1:
        column = column[:, 0]
    if column.shape != (rows,):
        needs = f"one {'label' if name == 'y' else 'value'} for each of {rows} rows"
        raise InputError(f"{name} has shape {column.shape}; it needs {needs}.")
    return pd.Series(column.astype(str) if column.dtype.kind == "S" else column)


def without(labels: Any, rows: Array) -> Any:
    """Labels blanked in these rows. Whole numbers stay whole."""
    if not (rows & labels.notna().to_numpy()).any():
        return labels
    return (labels.astype(object) if labels.dtype.kind in "iub" else labels).mask(rows)


def single_labels(column: Any) -> Any:
    """Labels taken out of lists, as labelling tools save them. An empty list is no label."""
    if column.dtype.kind != "O":
        return column
    in_list = spelling.matches(spelling.as_text(column).str.strip(), f"(?s:{_LIST_AS_TEXT})")
    if column.dtype == object:
        in_list |= np.array([pd.api.types.is_list_like(value) for value in column], bool)
    if not in_list.any():
        return column
    labels, several = column.to_numpy(object, copy=True), {}
    for row in np.flatnonzero(in_list):
        items = _items(labels[row])
        if len(items) > 1 or any(map(pd.api.types.is_list_like, items)):
            several[row] = items
        labels[row] = items[0] if items else None
    if several:
        raise InputError(
            f"A row takes one label, but there are more in {listed_rows(list(several))}, such as "
            f"{str(next(iter(several.values())))[:80]}. Keep one a row, or make a column of yes "
            "and no for the label of interest and name it with --label."
        )
    return pd.Series(labels, dtype=object)


def _items(value: Any) -> list[Any]:
    if isinstance(value, str):
        with contextlib.suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            value = ast.literal_eval(value.strip())
    if isinstance(value, dict):
        return _items(value["choices"]) if "choices" in value else [value]
    if isinstance(value, np.ndarray):
        return list(value.tolist())
    return list(value) if pd.api.types.is_list_like(value) else [value]


def encode(
    column: Any, task: Task | None = None, decimal: str | None = None, is_final: bool = False
) -> Labels:
    """Only None, NaN and blank text mean unlabelled. Case and padding make no new class.

    ``is_final`` says that no more labels will come, so classes have all the rows they will get.
    """
    codes, distinct = pd.factorize(column)
    if not len(distinct) and task != "regression":  # a quick way for a job's first batch
        return Labels(codes >= 0, codes, "classification", [], np.empty(0, object))
    first_row = partial(_first_row, pd.Series(column).index, codes)
    spelled = pd.Series(distinct)
    if spelled.dtype.kind in "fiu":
        keys, values = spelled, spelled.to_numpy(float)
        words = np.zeros(len(values), bool)
    else:
        keys = spelling.folded(spelled)
        first = spelling.NumberFormat.shown_by(keys).mark or decimal or "point"
        values = spelling.numbers(keys, first)
        for mark in ("point", "comma"):  # batches may come back from another spreadsheet
            values = np.where(np.isnan(values), spelling.numbers(keys, mark), values)
        words, keys = np.isnan(values) & ~spelling.gaps(keys), keys.where(keys != "")
    if np.isinf(values).any() and not words.any():
        raise InputError(f"The label in row {first_row(np.isinf(values))} is infinite.")
    targets = np.append(values, np.nan)[codes]
    if task is None:
        mostly_numbers = not words.any() or (len(values) > 20 and words.mean() < 0.1)
        task = (
            "regression" if mostly_numbers and _are_amounts(targets, is_final) else "classification"
        )
    if task == "regression":
        if words.any():
            raise InputError(
                f"The label '{spelled[np.argmax(words)]}' in row {first_row(words)} is no "
                "number. Correct it, or pass --task classification."
            )
        return Labels(~np.isnan(targets), targets, task, [])
    # 1, 1.0 and 01 are one class, and numbers sort as numbers. But 1a is not 1.
    values = pd.to_numeric(keys.astype(object), errors="coerce").to_numpy(float)
    largest = np.abs(np.nan_to_num(values)).max(initial=0)
    numeric = (np.isnan(values) == keys.isna()).all() and largest < 2**53
    merged, names = pd.factorize(values if numeric else keys, sort=True)
    spellings = spelled[merged >= 0].groupby(merged[merged >= 0])
    if not numeric and (spellings.size() > 1).any():
        variants = map(str, spellings.get_group(spellings.size().idxmax()))
        note(
            f"Labels that differ in case or padding count as one: {', '.join(map(repr, variants))}."
        )
    own = [each.strip() if isinstance(each, str) else each for each in spellings.first()]
    classes = [f"{name:.15g}" for name in names] if numeric else list(map(str, own))
    numbered = np.append(merged, -1)[codes]
    alike = len(set(map(type, own))) == 1
    return Labels(
        numbered >= 0,
        numbered,
        task,
        classes,
        pd.Series(own, dtype=None if alike else object).to_numpy(),
    )


def _first_row(rows: Any, codes: Array, marked: Array) -> int:
    return int(rows[np.argmax(codes == np.argmax(marked))])


def _are_amounts(targets: Array, is_final: bool) -> bool:
    """Whether numeric labels measure something, rather than name classes. NaN is no label."""
    distinct, counts = np.unique(targets[~np.isnan(targets)], return_counts=True)
    if len(distinct) == 0 or (distinct % 1 != 0).any():
        return len(distinct) > 0
    low, high, repeated = distinct[0], distinct[-1], counts.mean() >= 2
    from_start = -1 <= low <= 1 + 0.15 * high and high <= 100
    if len(distinct) <= 20 and (repeated or len(distinct) < 10 or high < 80):
        return not repeated and high > 100
    first, *_, last = (np.median(part) for part in np.array_split(counts, 5))
    if max(first, last) < np.median(counts) / 2:  # thin at both ends, as measurements are
        return True
    steps = np.diff(distinct)
    if low in (0, 1) and (steps == 1).all() and repeated:
        return False
    if not from_start:  # codes recur, and lie unevenly far apart
        even = np.unique(steps, return_counts=True)[1].max() >= 0.25 * len(steps)
        if even or counts.mean() < 2.5 or (counts == 1).mean() > 0.25:
            return True
        if low >= 0 and high < 10_000 and counts.max() <= 5 * np.median(counts):
            return False
    elif high < 80:
        return False
    elif counts.mean() < 3 and is_final:  # too few rows to be classes
        return True
    raise InputError(
        f"The labels are {len(distinct)} whole numbers from {low:.0f} to {high:.0f}, which may be "
        "amounts or classes. Pass --task regression or --task classification."
    )
