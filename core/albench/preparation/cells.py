"""Cells as people type them: their text, and the numbers and dates that it spells."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from albench.contracts.types import Array
from albench.errors import InputError

_GAP = r"|-+|[?.–—]|n\.?/?a\.?|nan|nat|null|none|missing|#[a-z/0]+[!?]?"
_UNIT = r"[^\d\s.,+\-()/:]{1,5}(?:/[a-z]{1,3}\d?)?"
_SPELLED = {
    "point": r"[+-]?(?:(?:[1-9]\d{0,2}(?:[, ']\d{3})+|\d+)(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?",
    "comma": r"[+-]?(?:(?:[1-9]\d{0,2}(?:[. ']\d{3})+|\d+)(?:,\d*)?|,\d+)(?:e[+-]?\d+)?",
}
_INFINITE = r"[+-]?(?:inf|infinity|∞)"
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DAY_AND_MONTH = r"(\d\d?)([./-])(\d\d?)[./-](?:\d{4}|\d\d)"
_DATE = (
    rf"(?:\d{{4}}[./-]\d\d?[./-]\d\d?|{_DAY_AND_MONTH}|\d\d?[ .-]+{_MONTH}[ .,-]+\d{{2,4}}"
    rf"|{_MONTH}\.? \d\d?,? \d{{4}})(?:[ t,]+\d\d?:\d\d.{{0,22}})?"
)


def as_text(column: Any) -> Any:
    """A column as strings, blank where nothing is."""
    if column.dtype == object:  # may hold bytes, lists and other things
        column = column.map(str, na_action="ignore")
    text = column.astype("str").fillna("")
    return text.str.removesuffix(".0") if column.dtype.kind == "f" else text


def folded(column: Any) -> Any:
    """Text without the differences that people do not mean: case, padding, forms of a letter."""
    text = as_text(column)
    if not text.str.isascii().all():
        text = text.str.normalize("NFKC").str.replace("[‘’]", "'", regex=True)
        text = text.str.replace("[“”]", '"', regex=True).str.replace("−", "-")
    return text.str.strip().str.lower()


def name_key(name: object) -> str:
    """A column's name without its case, padding and separators."""
    return re.sub(r"[\s_-]+", " ", unicodedata.normalize("NFKC", str(name))).strip().casefold()


def gaps(text: Any) -> Array:
    """Which folded cells stand for a missing number or date."""
    return np.asarray(text.str.fullmatch(_GAP), dtype=bool)


def decimal_mark(texts: Iterable[Any]) -> str | None:
    """The mark that a table's folded columns show they use; None if none does, or they differ."""
    shown = {mark for text in texts if (mark := _own_mark(_bare(text.head(1000))))}
    return shown.pop() if len(shown) == 1 else None


def numbers(text: Any, mark: str | None, chosen: str | None = None) -> Array:
    """The number in each folded cell, NaN where there is none.

    The column's own spelling decides the decimal mark; failing that ``mark``, the table's. A mark
    that the user has ``chosen`` overrules both.
    """
    text = _bare(text)
    mark = chosen or _own_mark(text) or mark or _only_sensible_mark(text)
    valid = text.str.fullmatch(_SPELLED[mark])
    plain = text.where(valid, "nan").str.replace(
        "[, ']" if mark == "point" else "[. ']", "", regex=True
    )
    values = np.array(
        plain.str.replace(",", ".").str.removeprefix("+").astype("float64[pyarrow]"), float
    )
    values[np.asarray(text.str.fullmatch(_INFINITE), dtype=bool)] = np.inf
    return values


def _bare(text: Any) -> Any:
    """Without a currency or a unit that the cells share, and with the minus sign in front."""
    if text.str.fullmatch(r"-?[\d.,]*").all():
        return text
    text = text.str.replace(r"^\((.+)\)$", r"-\1", regex=True)
    text = text.str.replace(r"^([\d.,]+)-$", r"-\1", regex=True)
    text = text.str.replace(r"^(-?)[$€£¥] ?", r"\1", regex=True)
    with_unit = text[text.str.fullmatch(rf"[+-]?[\d.,' ]*\d ?{_UNIT}")]
    units = with_unit.str.replace(r"^[+-]?[\d.,' ]*", "", regex=True).unique()
    is_shared = len(units) == 1 and len(with_unit) > 0.8 * text.str.contains(r"\d").sum()
    return text.str.removesuffix(units[0]).str.rstrip() if is_shared else text


def _own_mark(text: Any) -> str | None:
    point, comma = (text.str.fullmatch(pattern) for pattern in _SPELLED.values())
    lead = (point & ~comma).sum() - (comma & ~point).sum()
    return None if lead == 0 else "point" if lead > 0 else "comma"


def _only_sensible_mark(text: Any) -> str:
    """For cells like 1,234. If all look so, either reading scales to the same feature."""
    spelled = text[text.str.fullmatch(_SPELLED["point"])]
    marked = spelled.str.contains(",", regex=False)
    if marked.any() and not marked.all():
        raise InputError(
            f"'{spelled[marked].iloc[0]}' may have a thousands comma or a decimal comma. "
            "Pass --decimal point or --decimal comma."
        )
    return "point"


def date_like(text: Any) -> Array:
    return np.asarray(text.str.fullmatch(_DATE), dtype=bool)


def dates(text: Any, order: str | None) -> Array:
    """Each folded cell as days since 1970, NaN where it is no date."""
    codes, distinct = pd.factorize(text.where(date_like(text)))
    spelled = pd.Series(distinct).str.upper()
    moments = pd.to_datetime(spelled, format="ISO8601", errors="coerce", utc=True)
    found = days(moments)
    if (rest := moments.isna()).any():
        day_first = _day_first(spelled[rest], order)
        others = pd.to_datetime(
            spelled[rest], format="mixed", dayfirst=day_first, errors="coerce", utc=True
        )
        found[rest] = days(others)
    return np.asarray(np.append(found, np.nan)[codes])


def days(moments: Any) -> Array:
    since = pd.to_datetime(moments, utc=True) - pd.Timestamp(0, unit="s", tz="UTC")
    return np.array(since.dt.total_seconds() / 86_400, dtype=float)


def _day_first(spelled: Any, order: str | None) -> bool:
    parts = spelled.str.extract(f"^{_DAY_AND_MONTH}").dropna()
    if order or parts.empty:
        return order == "dmy"
    first, second = parts[0].astype(int), parts[2].astype(int)
    day_first, month_first = (first > 12).any(), (second > 12).any()
    if day_first != month_first or (first == second).all():
        return bool(day_first)
    if not day_first and (parts[1] == ".").all():
        return True
    example = spelled[parts.index[first != second][0]]
    raise InputError(
        f"'{example}' may have the day or the month first. Pass --dates dmy or --dates mdy."
    )
