"""Saving predictions. Unlike a batch, they may run to millions of rows."""

import sys
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from albench.numerics import in_parallel
from albench.preparation.spelling import as_text
from albench.report.batch import write_batch
from albench.report.files import as_csv, write_atomically

_CELLS = 2_000_000
"""So many are turned into text at a time."""
_PLAIN = r'^(-[0-9][0-9.]*(e[+-]?[0-9]+)?|[^ =+\-@\t\r\n",][^\r\n",]*)?$'
"""A cell that needs neither quotes nor a guard against being run as a formula."""


def write_predictions(table: Any, path: Path | None) -> None:
    """To a file, or as CSV to standard output."""
    if sys.stdout.isatty() if path is None else path.suffix.lower() != ".csv":
        cells = pd.DataFrame({k: as_text(table.iloc[:, k]) for k in range(table.shape[1])})
        cells = cells.astype(object).set_axis(table.columns, axis=1)
        confidence = table["confidence"].astype(object).where(table["confidence"].notna(), "")
        write_batch(cells.assign(row=table["row"], confidence=confidence), path, to_label=False)
        return
    size = max(1, _CELLS // table.shape[1])
    blocks = [table.iloc[start : start + size] for start in range(0, len(table), size)]
    text = b"".join([as_csv([table.columns]).encode(), *in_parallel(_lines, blocks, "Writing")])
    if path is None:
        sys.stdout.buffer.write(text)
    else:  # Excel needs the mark
        write_atomically(path, text if text.isascii() else "\ufeff".encode() + text)


def _lines(block: Any) -> bytes:
    """What ``as_csv`` would write, many times faster: only unusual cells go through it."""
    columns = []
    for _, column in block.items():
        cells = pa.table({"text": as_text(column)})[0].combine_chunks().cast(pa.string())
        unusual = pc.invert(pc.match_substring_regex(cells, _PLAIN))
        if texts := cells.filter(unusual).to_pylist():
            written = {text: as_csv([[text]])[:-1] for text in set(texts)}
            cells = pc.replace_with_mask(cells, unusual, pa.array(map(written.get, texts)))
        columns.append(cells)
    lines = pc.binary_join_element_wise(*columns, ",").to_pylist()
    return "\n".join([*lines, ""]).encode()
