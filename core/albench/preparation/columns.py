"""What a table's column holds: numbers, dates, categories, free text, or nothing to learn from."""

import re
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from albench.contracts.types import Array
from albench.errors import InputError
from albench.preparation import cells
from albench.preparation.options import ReadOptions

Role = Literal["number", "date", "category", "text", "identifier", "constant"]

_ID_NAME = re.compile(r"(.* )?(id|uuid|guid)|id .*|unnamed: \d+|.*index level \d+.*|level \d+")
_COUNTER_NAME = re.compile(r"|#|index|idx|key|row|(.* )?(no|nr|num|number)\.?")
_MOST = 0.9


@dataclass(frozen=True, eq=False)
class Column:
    role: Role
    values: Any = None
    """A float array for numbers and dates, a Categorical, or a string array."""


def read_column(
    name: str, column: Any, mark: str | None, options: ReadOptions, keep: bool
) -> Column:
    """Identifiers are told apart because, in a file sorted by class, they give the label away."""
    words = cells.name_key(re.sub(r"(?<=[a-z])(?=I[Dd]\b)", " ", name))
    if not keep and _ID_NAME.fullmatch(words):
        return Column("identifier")
    found = _by_content(column, mark, options, keep)
    if found.role == "number" and not keep and _counts_rows(found.values, words):
        return Column("identifier", found.values)
    if found.role in ("number", "date"):
        low, high = np.fmin.reduce(found.values), np.fmax.reduce(found.values)
        if np.isinf([low, high]).any():
            row = np.argmax(np.isinf(found.values))
            raise InputError(f"row {row} is infinite. Replace the value, or leave the cell empty.")
        return found if low < high else Column("constant")
    return found


def _by_content(column: Any, mark: str | None, options: ReadOptions, keep: bool) -> Column:
    if column.dtype.kind in "fiu":
        return Column("number", column.astype(float).to_numpy())
    if column.dtype.kind == "M":
        return Column("date", cells.days(column))
    if column.dtype.kind == "m":
        return Column("number", column.dt.total_seconds().to_numpy(float))
    # Each distinct cell is read once.
    codes, distinct = pd.factorize(cells.as_text(column))
    text = cells.folded(pd.Series(distinct))
    filled = ~cells.gaps(text)
    if not filled.any():
        return Column("constant")
    if not isinstance(column.dtype, pd.CategoricalDtype):
        sample = text[filled].head(200)
        if cells.date_like(sample).mean() > 0.5:
            return Column(
                "date", _all_read(cells.dates(text, options.dates), filled, codes, column, "date")
            )
        is_code = text.str.fullmatch(r"0\d+").any()  # a leading zero, as in 007
        if not is_code and sample.str.contains(r"\d").mean() > 0.5:
            values = cells.numbers(text, mark, options.decimal)
            read = ~np.isnan(values[filled])
            if read.all() or (read.mean() >= 0.8 and read.sum() >= 10):
                return Column("number", _all_read(values, filled, codes, column, "number"))
    found = _words(text, codes, keep)
    return (
        Column("text", cells.as_text(column).str.strip().array) if found.role == "text" else found
    )


def _all_read(values: Array, filled: Array, codes: Array, column: Any, kind: str) -> Array:
    if (unread := (np.isnan(values) & filled)[codes]).any():
        row = np.argmax(unread)
        raise InputError(
            f"row {row} holds '{column.iloc[row]}', which is no {kind} like the rest. "
            "Correct it, or --drop the column."
        )
    return np.asarray(values[codes])


def _words(text: Any, codes: Array, keep: bool) -> Column:
    merged, names = pd.factorize(text, sort=True)
    if len(names) < 2:
        return Column("constant")
    filled = np.count_nonzero((text != "").to_numpy()[codes])
    sample = text[text != ""].head(1000)
    # Chinese, Japanese and Thai are written without spaces.
    words = (
        1 + sample.str.count(" ") + sample.str.count("[\u0e00-\u0e7f\u3040-\u9fff]") / 2
    ).mean()
    numbered = (
        sample.str.replace(r"\d+", "", regex=True).nunique() <= 0.25 * len(sample) and words < 4
    )
    if not keep and len(names) >= max(5, _MOST * filled) and (words < 1.5 or numbered):
        return Column("identifier")
    if (words >= 1.5 and len(names) > 0.5 * filled) or (words >= 4 and len(names) > 20):
        return Column("text")
    return Column("category", pd.Categorical.from_codes(merged[codes], names))


def _counts_rows(values: Array, name: str) -> bool:
    """Distinct whole numbers that are in order, fill a range, are long or have a counter's name."""
    head = values[:1000][np.isfinite(values[:1000])]  # settles most columns without a sort
    if np.modf(head)[0].any() or len(np.unique(head)) < 0.8 * len(head):
        return False
    present = values[~np.isnan(values)]
    distinct = np.unique(present)
    if len(distinct) < max(5, _MOST * len(values)) or np.modf(distinct)[0].any():
        return False
    rising = (np.diff(present) > 0).mean()
    in_order = len(present) >= 10 and not 1 - _MOST < rising < _MOST
    compact = len(present) >= 10 and distinct[-1] - distinct[0] < 1.1 * len(distinct)
    long = distinct[0] >= 1e6 and distinct[-1] < 10 * distinct[0] and len(distinct) == len(values)
    return bool(in_order or compact or long or _COUNTER_NAME.fullmatch(name))
