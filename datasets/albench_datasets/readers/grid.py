"""The table in a grid of text cells: without blank rows, repeated headers and a total."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from albench import note
from albench_datasets.readers.header import BLANK, NUMBER

_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum")


def as_table(frame: Any, names: list[str]) -> Any:
    """Name the columns, and drop what is no data."""
    if names == [f"column {k + 1}" for k in range(len(names))]:
        note("There is no header (--header overrides): the columns are column 1, column 2, …")
    keep = np.ones(len(frame), bool)
    keep[_rows_where(frame, lambda _, cells: cells.str.strip(BLANK) == "")] = False
    if len(names) > 1:
        keep[_rows_where(frame, lambda k, cells: cells == names[k])] = False
    frame = frame if keep.all() else frame[keep]
    if len(frame) > 2 and "row" not in names and _has_total_row(frame):  # a batch has no total
        note("The last row is a total, and is left out.")
        frame = frame.iloc[:-1]
    frame.columns = [name.strip() or f"Unnamed: {k}" for k, name in enumerate(names)]
    unnamed = (k for k, name in enumerate(names) if not name.strip())
    empty = [frame.columns[k] for k in unnamed if (frame.iloc[:, k] == "").all()]
    return frame.drop(columns=empty) if empty else frame


def _rows_where(frame: Any, test: Callable[[int, Any], Any]) -> Any:
    """The rows whose cells all pass a test. The first column usually rules all of them out."""
    rows = np.flatnonzero(test(0, frame.iloc[:, 0]))
    for k in range(1, frame.shape[1]):
        if not len(rows):
            break
        rows = rows[np.asarray(test(k, frame.iloc[:, k].iloc[rows]), bool)]
    return rows


def _has_total_row(frame: Any) -> bool:
    """Whether the last row is a total.

    The word "total" is not enough, as it may be a label. The row must also add up, or be blank in
    a column that is otherwise full.
    """
    import pandas as pd

    if frame.shape[1] > 1000:
        return False
    last = [cell.strip().lower() for cell in frame.iloc[-1]]
    words = [k for k, cell in enumerate(last) if cell and not NUMBER.fullmatch(cell)]
    if len(words) != 1 or not _TOTAL.fullmatch(last[place := words[0]]):
        return False
    above = [column.iloc[:-1].str.strip().str.lower() for _, column in frame.items()]
    if (above[place] == last[place]).any():
        return False
    for cell, column in zip(last, above, strict=True):
        values = pd.to_numeric(column.str.replace(",", "."), errors="coerce")
        total = pd.to_numeric(cell.replace(",", "."), errors="coerce")
        adds_up = not any(last[:place]) and np.isclose(total, float(values.sum()), rtol=1e-3)
        has_gap = not cell and place < len(last) - 1 and (column != "").all()
        if adds_up or has_gap:
            return True
    return False
