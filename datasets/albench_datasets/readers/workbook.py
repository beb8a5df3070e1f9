"""Spreadsheets."""

from datetime import timedelta
from pathlib import Path
from typing import Any

from albench import Data, InputError, Reader, note, require_room
from albench_datasets.readers.files import require_zip_size
from albench_datasets.readers.grid import as_table
from albench_datasets.readers.header import HEAD_ROWS, find_header


class Workbook(Reader):
    """Excel and OpenDocument workbooks: the largest visible sheet, or the one --sheet names."""

    suffixes = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")

    def read(self, path: Path, part: str | None) -> Data:
        import pandas as pd
        from python_calamine import CalamineWorkbook

        require_zip_size(path)
        merged = path.suffix.lower() != ".ods"  # calamine does not read its merged cells
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            sheet = _sheet(book, part, merged)
            require_room((sheet.height, sheet.width), "This sheet")
            grid = [[_cell_text(cell) for cell in row] for row in sheet.to_python()]
        names, start = find_header(grid[:HEAD_ROWS], self.header)
        # A cell that is merged downwards, such as one label beside five rows, holds for them all.
        above, before = sheet.start or (0, 0)
        for (top, left), (bottom, _) in sheet.merged_cell_ranges if merged else []:
            if top - above >= start and 0 <= (k := left - before) < len(names):
                for row in grid[top - above + 1 : bottom - above + 1]:
                    row[k] = grid[top - above][k]
        frame = pd.DataFrame(grid[start:], columns=range(len(names)), dtype=object)
        return Data(as_table(frame, names))


def _sheet(book: Any, part: str | None, merged: bool) -> Any:
    from python_calamine import SheetVisibleEnum

    if part is None:
        shown = (each for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible)
        names = [each.name for each in shown]
    else:
        names = [name for name in book.sheet_names if name.strip().lower() == part.strip().lower()]
    if not names:
        raise InputError(
            f"it has no sheet '{part}'. Its sheets are: {', '.join(book.sheet_names)}."
        )
    sheets = (book.get_sheet_by_name(name, load_merged_cells=merged) for name in names)
    sheet = max(sheets, key=lambda each: each.height * each.width)
    if len(names) > 1:
        note(f"Reading the largest sheet, '{sheet.name}' (--sheet overrides).")
    return sheet


def _cell_text(cell: object) -> str:
    """A workbook stores 7 as 7.0, and 26:00:00 as a day and two hours."""
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
