"""Refusing work that cannot fit in memory, and cutting the rest into blocks."""

from contextlib import suppress
from pathlib import Path

import psutil

from albench.errors import InputError

BLOCK_CELLS = 2**21
"""Cells in one block of a table that is never held whole; it fits the last CPU cache."""


def blocks(rows: int, width: int) -> list[slice]:
    """Slices that cover ``rows`` rows of ``width`` cells, a block at a time."""
    step = max(64, BLOCK_CELLS // max(1, width))
    return [slice(start, min(start + step, rows)) for start in range(0, rows, step)]


def available_memory() -> int:
    """Bytes free for use, within a container's limit if there is one."""
    free: int = psutil.virtual_memory().available
    with suppress(OSError, ValueError):
        free = min(free, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return free


def require_memory(size: float, what: str, way_out: str) -> None:
    """Raise ``InputError`` at once if ``size`` bytes are not to be had."""
    if size > 2**27 and size > (free := available_memory()):
        raise InputError(
            f"{what} needs about {size / 1e9:,.1f} GB of memory, "
            f"and {free / 1e9:,.1f} GB are free. {way_out}"
        )


def require_tables(count: int, rows: int, columns: int) -> None:
    """``require_memory`` for an exact method, which holds ``count`` dense tables of this shape."""
    what = f"Working on a table of {rows:,} x {columns:,}"
    require_memory(8 * count * rows * columns, what, "Leave exact=false, or use fewer rows.")
