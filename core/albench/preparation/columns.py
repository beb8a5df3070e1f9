"""What a table's column holds: numbers, dates, vectors, categories or free text."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from albench.contracts.types import Array
from albench.errors import InputError
from albench.preparation import spelling
from albench.preparation.identifiers import are_codes
from albench.preparation.limits import require_room
from albench.preparation.options import ReadOptions
from albench.preparation.spelling import NumberFormat

Role = Literal["number", "date", "time", "vector", "category", "text", "identifier", "constant"]

_LONGEST_NUMBER = 100
"""In characters. Dates are shorter too, so long texts are spared the search for both."""
_NUMBER = r"[+-]?(?:(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|nan|inf)"
_NUMBERS = rf"{_NUMBER}(?:[,;\s]+(?:{_NUMBER}|\.\.\.))*,?"
_VECTOR = (
    rf"(?:array\(|tensor\()?[\[{{]+\s*{_NUMBERS}\s*[\]}}]+(?:, dtype=\w+)?\)?"
    rf"|\({_NUMBER}(?:, +{_NUMBER})+\)"  # but (1,234.50) is a debt, and (0, 5] a range
)
_BARE_VECTOR = rf"{_NUMBER}(?:[,;\s]+{_NUMBER}){{3,}}"


@dataclass(frozen=True, eq=False)
class ColumnType:
    """How a column is read. It is worked out from one table, and applies to any later rows."""

    role: Role
    number_format: NumberFormat = field(default_factory=NumberFormat)
    date_order: str | None = None
    categories: Any = None
    """A CategoricalDtype of folded names."""
    width: int = 0
    """The length of a vector."""

    def convert(self, column: Any) -> Any:
        """Floats (two-dimensional for vectors), a Categorical or strings."""
        if self.role == "text":
            return spelling.as_text(column).str.strip().array
        if self.role == "vector":
            return _vectors(column, self.width)
        if self.role == "number" and column.dtype.kind in "fiu":
            return column.to_numpy(float, na_value=np.nan)
        if self.role == "number" and column.dtype.kind == "m":
            return column.dt.total_seconds().to_numpy(float)
        if self.role == "date" and column.dtype.kind == "M":
            return spelling.days(column)
        codes, text = _distinct(column)
        if self.role == "category":
            return pd.Categorical.from_codes(self._places(text)[codes], dtype=self.categories)
        if self.role == "number":
            values = self.number_format.read(text)
        else:
            is_date = self.role == "date"
            values = spelling.dates(text, self.date_order) if is_date else spelling.hours(text)
        if (unread := (np.isnan(values) & ~spelling.gaps(text))[codes]).any():
            row = np.argmax(unread)
            raise InputError(
                f"row {row} holds '{column.iloc[row]}', which is no {self.role} like the rest. "
                "Correct it, or --drop the column."
            )
        return values[codes]

    def _places(self, text: Any) -> Array:
        """Each name's place among the categories, or -1. Another file may spell 7 as 7.0."""
        places = self.categories.categories.get_indexer(text)
        if (places < 0).any():
            keys = pd.Series(self.categories.categories)
            short = [
                each.str.replace(r"^0*(\d+)(\.0)?$", r"\1", regex=True) for each in (keys, text)
            ]
            known = {name: place for place, name in enumerate(short[0])}
            places = np.where(places < 0, [known.get(name, -1) for name in short[1]], places)
        return np.asarray(places)


def infer_type(column: Any, mark: str | None, options: ReadOptions, keep: bool) -> ColumnType:
    """``mark`` is the table's decimal mark. A column to ``keep`` is never an identifier."""
    if column.dtype.kind in "fium":
        return ColumnType("number")
    if column.dtype.kind == "M":
        return ColumnType("date")
    if width := _vector_width(column):
        return ColumnType("vector", width=width)
    codes, text = _distinct(column)
    filled = text[~spelling.gaps(text)]
    if filled.empty:
        return ColumnType("constant")
    sample = filled.head(200)
    may_be_number = sample.str.contains(r"\d") & (sample.str.len() <= _LONGEST_NUMBER)
    if not isinstance(column.dtype, pd.CategoricalDtype) and may_be_number.mean() > 0.5:
        if spelling.date_like(sample).mean() > 0.5:
            return ColumnType("date", date_order=options.dates or spelling.date_order(text))
        if np.isfinite(spelling.hours(sample)).mean() >= 0.8:
            return ColumnType("time")
        if not spelling.matches(filled, r"0\d+").any():  # a leading zero makes a code, as in 007
            shown = NumberFormat.shown_by(text)
            shown = replace(shown, mark=options.decimal or shown.mark or mark)
            read = ~np.isnan(shown.read(filled))
            if read.all() or (read.mean() >= 0.8 and read.sum() >= 10):
                return ColumnType("number", shown)
    return _type_of_words(text, int((text != "").to_numpy()[codes].sum()), keep)


def _distinct(column: Any) -> tuple[Array, Any]:
    """Each row's place among the distinct values, and those values folded."""
    codes, distinct = pd.factorize(spelling.as_text(column))
    return codes, spelling.folded(pd.Series(distinct))


def _type_of_words(text: Any, filled_rows: int, keep: bool) -> ColumnType:
    names = text.drop_duplicates()
    if len(names) < 2:
        return ColumnType("constant")
    sample = text[text != ""].head(1000)
    # Chinese, Japanese and Thai are written without spaces.
    unspaced = sample.str.count("[\u0e00-\u0e7f\u3040-\u9fff]")
    words = (1 + sample.str.count(" ") + unspaced / 2).mean()
    if not keep and len(names) >= max(5, 0.9 * filled_rows) and are_codes(sample, words):
        return ColumnType("identifier")
    if (words >= 1.5 and len(names) > 0.5 * filled_rows) or (words >= 4 and len(names) > 20):
        return ColumnType("text")
    return ColumnType("category", categories=pd.CategoricalDtype(pd.Index(names).sort_values()))


def _vector_width(column: Any) -> int:
    """The length of the lists of numbers that a column holds; 0 if it holds something else."""
    sample = column.dropna().head(200)
    text = spelling.folded(sample.map(_short_list) if column.dtype == object else sample)
    filled = ~spelling.gaps(text) & (text != "[]").to_numpy()
    # Without brackets, 1,234,567,890 is one number. Two decimal points settle it.
    bare = spelling.matches(text, _BARE_VECTOR) & spelling.matches(text, r"(?s:.*\..*\..*)")
    is_vector = spelling.matches(text, _VECTOR) | bare
    if not filled.any() or is_vector[filled].mean() < 0.8:
        return 0
    lengths = pd.Series(_numbers_in_lists(sample[is_vector])[0]).value_counts(normalize=True)
    return int(lengths.index[0]) if lengths.iloc[0] >= 0.8 else 0


def _short_list(value: Any) -> Any:
    is_list = isinstance(value, list | tuple | np.ndarray)
    return f"[{', '.join(map(str, _flat(value)[:3]))}]" if is_list else value


def _flat(value: Any) -> Any:
    return value.ravel() if isinstance(value, np.ndarray) else value


def _numbers_in_lists(column: Any) -> tuple[Array, Any]:
    """The length of each row's list, and all their items in one Arrow array."""
    if any(isinstance(value, list | tuple | np.ndarray) for value in column.dropna().head(200)):
        try:
            lists = pa.array(list(map(_flat, column)), from_pandas=True)
        except pa.ArrowException:  # numbers and strings mixed
            return _numbers_in_lists(spelling.as_text(column))
        if not pa.types.is_primitive(lists.type.value_type):
            return _numbers_in_lists(spelling.as_text(column))
    else:
        text = spelling.folded(column)
        text = text.mask(spelling.gaps(text)).str.replace(r"^\w+\(|, dtype.*", "", regex=True)
        text = pc.utf8_trim(pa.array(text.array), "[](){}, \n")
        lists = pc.split_pattern_regex(pc.if_else(pc.equal(text, ""), None, text), r"[,;\s]+")
    return np.asarray(pc.list_value_length(lists).fill_null(0)), pc.list_flatten(lists)


def _vectors(column: Any, width: int) -> Array:
    require_room((len(column), width), "This column of vectors")
    lengths, items = _numbers_in_lists(column)
    if (odd := (lengths != width) & (lengths > 0)).any():
        row = np.argmax(odd)
        raise InputError(
            f"row {row} holds {lengths[row]} values, but the other rows hold {width} numbers. "
            "Correct it, or --drop the column."
        )
    try:
        numbers = np.asarray(pc.cast(items, pa.float64(), safe=False))
    except pa.ArrowException as error:
        raise InputError(
            f"its lists must hold numbers only, and in full ({error}). "
            "Save them again, or --drop the column."
        ) from error
    vectors = np.full((len(column), width), np.nan)
    vectors[lengths > 0] = numbers.reshape(-1, width)
    return vectors
