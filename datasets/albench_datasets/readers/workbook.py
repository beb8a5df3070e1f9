"""Spreadsheets."""

from pathlib import Path

from albench import Data, InputError, Reader, note, require_room
from albench_datasets.readers.grid import HEAD_ROWS, as_table, find_header


class Workbook(Reader):
    """Excel and OpenDocument workbooks: the largest sheet, or the one that --sheet names."""

    suffixes = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")

    def read(self, path: Path, part: str | None) -> Data:
        import pandas as pd
        from python_calamine import CalamineWorkbook

        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            names = [
                name
                for name in book.sheet_names
                if (part or name).strip().lower() == name.strip().lower()
            ]
            if not names:
                raise InputError(
                    f"it has no sheet '{part}'. Its sheets are: {', '.join(book.sheet_names)}."
                )
            sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
            sheet = max(sheets, key=lambda each: each.height * each.width)
            if len(names) > 1:
                note(f"Reading the largest sheet, '{sheet.name}' (--sheet overrides).")
            require_room((sheet.height, sheet.width), "This sheet")
            grid = [[_as_typed(cell) for cell in row] for row in sheet.to_python()]
        header, start = find_header(grid[:HEAD_ROWS])
        frame = pd.DataFrame(grid[start:], columns=range(len(header)), dtype="str")
        return Data(as_table(frame, header), kind="table")


def _as_typed(cell: object) -> str:
    """A workbook stores 7 as 7.0."""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
