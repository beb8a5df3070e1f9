"""Refusing work that cannot fit in memory, and cutting the rest into blocks."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from albench.errors import InputError

BLOCK_CELLS = 2**21
"""Numbers in one block of a table that is never held whole; it fits the last CPU cache."""

_WORTH_CHECKING = 2**25
_OWN_CGROUPS, _CGROUP_ROOT = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
_CGROUP_FILES = (  # the limit, the usage, and the prefix of the totals in memory.stat
    ("memory.max", "memory.current", ""),  # version 2
    ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),  # version 1
)


def blocks(rows: int, width: int) -> list[slice]:
    """Slices that cover ``rows`` rows of ``width`` numbers, a block at a time."""
    step = max(64, BLOCK_CELLS // max(1, width))
    return [slice(start, min(start + step, rows)) for start in range(0, rows, step)]


def strips(rows: int, width: int) -> list[slice]:
    """Smaller ``blocks``, for elementwise work: one fits a core's own cache."""
    return blocks(rows, 16 * width)


@dataclass(frozen=True, order=True)
class FreeMemory:
    size: int
    """In bytes."""
    limit: str = ""
    """What leaves no more than that, unless it is the machine itself."""

    def __str__(self) -> str:
        free = f"{_in_words(max(0, self.size))} are free"
        return f"{free} under {self.limit}" if self.limit else free


def free_memory() -> FreeMemory:
    """The memory left under the tightest of the machine's, the shell's and a container's limits."""
    return min([FreeMemory(psutil.virtual_memory().available), *_ulimits(), *_cgroup_limits()])


def available_memory() -> int:
    """Bytes free for use."""
    return max(0, free_memory().size)


def require_memory(size: float, what: str, way_out: str) -> None:
    """Raise ``InputError`` at once if ``size`` bytes are not to be had."""
    if size > _WORTH_CHECKING and size > (free := free_memory()).size:
        raise InputError(f"{what} needs about {_in_words(size)} of memory, and {free}. {way_out}")


def require_tables(count: int, rows: int, columns: int) -> None:
    """``require_memory`` for an exact method, which holds ``count`` dense tables of this shape."""
    what = f"Working on a table of {rows:,} x {columns:,}"
    require_memory(8 * count * rows * columns, what, "Leave exact=false, or use fewer rows.")


def _ulimits() -> Iterator[FreeMemory]:
    if not psutil.LINUX:  # Windows has no such limits, and macOS does not enforce them
        return
    process = psutil.Process()
    used = process.memory_info()
    limits = {"-v": (psutil.RLIMIT_AS, used.vms), "-d": (psutil.RLIMIT_DATA, used.data)}
    for flag, (resource, taken) in limits.items():
        if (limit := process.rlimit(resource)[0]) != psutil.RLIM_INFINITY:
            yield FreeMemory(limit - taken, f"the limit of {_in_words(limit)} (ulimit {flag})")


def _cgroup_limits() -> Iterator[FreeMemory]:
    for folder in _cgroup_folders():
        for limit_file, usage_file, prefix in _CGROUP_FILES:
            with suppress(OSError, ValueError):  # the other version's files, or "max"
                limit = int((folder / limit_file).read_text())
                used = int((folder / usage_file).read_text()) - _file_cache(folder, prefix)
                name = f"the limit of {_in_words(limit)} (this container's or job's cgroup)"
                yield FreeMemory(limit - used, name)


def _cgroup_folders() -> Iterator[Path]:
    """This process's control groups, and all above them, whose limits bind it too."""
    for line in _lines(_OWN_CGROUPS):
        _, controllers, group = line.split(":", 2)
        if not controllers or "memory" in controllers.split(","):  # version 2 names none
            own = Path(group.lstrip("/"))
            yield from (_CGROUP_ROOT / controllers / each for each in (own, *own.parents))


def _file_cache(folder: Path, prefix: str) -> int:
    """Bytes that count as used, but that the kernel frees when they are needed."""
    counts = dict(line.split() for line in _lines(folder / "memory.stat"))
    return sum(int(counts.get(prefix + name, 0)) for name in ("active_file", "inactive_file"))


def _lines(path: Path) -> list[str]:
    try:
        return path.read_text().splitlines()
    except OSError:
        return []


def _in_words(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:,.0f} MB"
