"""Writing files so that a reader never sees half of one."""

import csv
import io
import os
import uuid
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from albench.errors import InputError
from albench.report.text import for_spreadsheet


def check_writable(folder: Path) -> None:
    """Refuse a folder in which no file can be made. It need not exist yet."""
    draft = _draft_in(next(each for each in (folder, *folder.parents) if os.path.lexists(each)))
    try:
        draft.touch(exist_ok=False)  # os.access does not know Windows' permissions
        draft.unlink()
    except OSError as error:
        raise InputError(
            f"Cannot write in the folder {folder.absolute()}: {error.strerror}. Choose another."
        ) from error


def write_atomically(path: Path, *parts: str | bytes) -> None:
    draft = _draft_in(path.parent)
    try:
        with draft.open("xb") as file:
            for part in parts:
                file.write(part.encode(errors="replace") if isinstance(part, str) else part)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        may_be_open = os.name == "nt" and isinstance(error, PermissionError)
        advice = " If another program has it open, close it there." if may_be_open else ""
        raise OSError(f"Cannot write {path}: {error.strerror}.{advice}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _draft_in(folder: Path) -> Path:
    return folder / f".{uuid.uuid4().hex[:12]}.tmp"


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    safe = cache(for_spreadsheet)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows(
        [safe(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue()
