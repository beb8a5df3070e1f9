"""Saving predictions. Unlike a batch, they may run to millions of rows."""

import codecs
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from albench.numerics import in_parallel
from albench.preparation.spelling import as_text
from albench.report.batch import write_batch
from albench.report.files import as_csv, write_atomically
from albench.report.text import for_terminal

_CELLS = 2_000_000
"""So many are turned into text at a time."""
_PLAIN = r'^(-[0-9][0-9.]*(e[+-]?[0-9]+)?|[^ =+\-@\t\r\n",][^\r\n",]*)?$'
"""A cell that needs neither quotes nor a guard against being run as a formula."""


def write_predictions(table: Any, path: Path) -> None:
    if path.suffix.lower() == ".csv":
        parts = csv_parts(table)
        mark = b"" if all(map(bytes.isascii, parts)) else codecs.BOM_UTF8  # Excel needs it
        write_atomically(path, mark, *parts)
    else:
        cells = pd.DataFrame({k: as_text(table.iloc[:, k]) for k in range(table.shape[1])})
        cells = cells.astype(object).set_axis(table.columns, axis=1)
        confidence = table["confidence"].astype(object).where(table["confidence"].notna(), "")
        write_batch(cells.assign(row=table["row"], confidence=confidence), path, to_label=False)


def csv_parts(table: Any) -> list[bytes]:
    """The table as CSV: its header, and then its rows in blocks."""
    size = max(1, _CELLS // table.shape[1])
    blocks = [table.iloc[start : start + size] for start in range(0, len(table), size)]
    return [as_csv([table.columns]).encode(), *in_parallel(_lines, blocks, "Writing")]


def print_csv(parts: list[bytes]) -> None:
    is_shown = sys.stdout.isatty()
    for part in parts:
        sys.stdout.buffer.write(for_terminal(part.decode()).encode() if is_shown else part)


def _lines(block: Any) -> bytes:
    """What ``as_csv`` would write, many times faster."""
    columns = [
        (_numbers if column.dtype in (np.float32, np.float64) else _cells)(column)
        for _, column in block.items()
    ]
    lines = pc.binary_join_element_wise(*columns, ",").to_pylist()
    return "\n".join([*lines, ""]).encode()


def _cells(column: Any) -> Any:
    """Only unusual cells go through ``as_csv``."""
    cells = pa.table({"text": as_text(column)})[0].combine_chunks().cast(pa.string())
    unusual = pc.invert(pc.match_substring_regex(cells, _PLAIN))
    if texts := cells.filter(unusual).to_pylist():
        written = {text: as_csv([[text]])[:-1] for text in set(texts)}
        cells = pc.replace_with_mask(cells, unusual, pa.array(map(written.get, texts)))
    return cells


def _numbers(column: Any) -> Any:
    """Arrow spells numbers ten times as fast as pandas, and alike unless they are tiny or huge."""
    cells = pa.array(column).cast(pa.string()).fill_null("")
    size = np.abs(column.to_numpy())
    if (extreme := (size >= 1e10) | ((size > 0) & (size < 1e-4))).any():
        cells = pc.replace_with_mask(cells, extreme, _cells(column[extreme]))
    return cells
