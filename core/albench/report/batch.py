"""Saving a batch, without ever writing over somebody's labels."""

import io
import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from albench.errors import InputError
from albench.preparation.batches import OWN_NAMES, SUGGESTION
from albench.report.files import as_csv, check_writable, write_atomically
from albench.report.text import for_terminal

_CELL_LIMIT, _COLUMN_LIMIT, _ROW_LIMIT = 32_767, 16_384, 1_048_575
_NARROWEST, _WIDEST = 14, 60
"""The width of a workbook's columns, in characters."""
_UNSHOWN = set(OWN_NAMES) - {SUGGESTION}


def check_target(path: Path, inputs: Iterable[Path], force: bool) -> None:
    if path.suffix.lower() not in (".csv", ".xlsx", ".jsonl", ".json"):
        raise InputError(f"-o takes a .csv, .xlsx, .jsonl or .json file, not '{path}'.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder '{path.parent}' for {path.name}.")
    check_writable(path.parent)
    if not path.exists():
        return
    if any(each.exists() and path.samefile(each) for each in inputs):
        raise InputError(
            f"{path} is an input, and inputs are never overwritten. Choose another name."
        )
    if not force:
        raise InputError(
            f"{path} exists and may hold labels. Choose another name, or pass --force."
        )


def write_batch(batch: Any, path: Path | None, to_label: bool = True) -> None:
    """To a file, or as CSV to standard output. Rows ``to_label`` get a text for tools to show."""
    rows = [list(batch.columns), *batch.to_numpy(object).tolist()]
    if path is None:
        text = as_csv(rows)
        sys.stdout.buffer.write((for_terminal(text) if sys.stdout.isatty() else text).encode())
    elif path.suffix.lower() == ".xlsx":
        write_atomically(path, _workbook(rows, wrap=to_label))
    elif path.suffix.lower() == ".jsonl":
        lines = [
            json.dumps(record, ensure_ascii=False) + "\n" for record in _records(rows, to_label)
        ]
        write_atomically(path, "".join(lines))
    elif path.suffix.lower() == ".json":
        # Label Studio's short exports put the task's number over any id in its data.
        rows[0] = ["id (file)" if name.lower() == "id" else name for name in rows[0]]
        tasks = [{"data": record} for record in _records(rows, to_label)]
        write_atomically(path, json.dumps(tasks, ensure_ascii=False, indent=1) + "\n")
    else:
        text = as_csv(rows)
        write_atomically(path, text if text.isascii() else f"\ufeff{text}")  # Excel needs the mark


def _records(rows: list[list[Any]], to_label: bool) -> list[dict[str, Any]]:
    """Labelling tools show the key ``text``. A table without one gets all its values there."""
    records = [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
    for record in records if to_label else ():
        own = {name: value for name, value in record.items() if name not in _UNSHOWN}
        record.setdefault("text", "\n".join(f"{k}: {v}" for k, v in own.items() if v != ""))
    return records


def _workbook(rows: list[list[Any]], wrap: bool) -> bytes:
    """Every cell of the user's is stored as text, so that 007 and =1+1 stay as they are."""
    from xlsxwriter import Workbook

    longest = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    if max(longest) > _CELL_LIMIT or len(rows[0]) > _COLUMN_LIMIT or len(rows) > _ROW_LIMIT:
        raise InputError("This is too large for a workbook's cells or sheet. Write a .csv file.")
    with Workbook(content := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet("batch")
        text = book.add_format({"num_format": "@", "text_wrap": wrap})
        bold = book.add_format({"bold": True})
        for c, length in enumerate(longest[2:], 2):
            sheet.set_column(c, c, min(max(length + 2, _NARROWEST), _WIDEST), text)
        sheet.freeze_panes(1, 0)
        for r, row in enumerate(rows):
            for c, cell in enumerate(row):
                if not isinstance(cell, str):
                    sheet.write_number(r, c, cell)
                elif cell:
                    sheet.write_string(r, c, cell, text if r else bold)
    return content.getvalue()
