"""Finding the table in a grid of cells: below any title, without blank rows and totals."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import Any

import numpy as np

from albench import InputError, note

HEAD_ROWS = 200
_NUMBER = re.compile(r"[+-]?[\d.,]*\d(e[+-]?\d+)?", re.IGNORECASE)
_TOTAL = r"(grand |sub)?totals?:?|sum"
_UNIT = re.compile(r"[(\[].*[)\]]")


def is_blank(row: Sequence[str]) -> bool:
    return not "".join(row).strip(" \t\u00a0-=")


def find_header(head: Sequence[Sequence[str]]) -> tuple[list[str], int]:
    """The columns' names, and the place in ``head`` at which the data starts."""
    rows = [k for k, row in enumerate(head) if not is_blank(row)]
    if not rows:
        raise InputError("it holds no data.")
    width = Counter(len(head[k]) for k in rows[-HEAD_ROWS // 2 :]).most_common(1)[0][0]
    titles = takewhile(lambda pair: _is_title(*pair, head, width), pairwise(rows))
    first = rows[len(list(titles))]
    names = list(head[first])
    numbers = [name.strip() for name in names if _NUMBER.fullmatch(name.strip())]
    if _is_data(numbers, len(_filled(names))):
        note("There is no header, so the columns are named column 1, column 2 and so on.")
        return [f"column {k + 1}" for k in range(len(names))], first
    if len(names) == width - 1:  # a separator ends each row, or R has left its row names unnamed
        trailing = not any(head[k][-1].strip() for k in rows if k > first)
        names = [*names, ""] if trailing else ["", *names]
    below = _filled(head[first + 1]) if first + 1 < len(head) else []
    has_units = bool(below) and all(map(_UNIT.fullmatch, below))
    return names, first + 1 + has_units


def _filled(row: Sequence[str]) -> list[str]:
    return [cell.strip() for cell in row if cell.strip()]


def _is_title(this: int, following: int, head: Sequence[Sequence[str]], width: int) -> bool:
    """Whether a row at the top is a title or a remark, rather than the header."""
    own, below = (
        _filled(head[this]),
        [_filled(row) for row in head[following:] if not is_blank(row)],
    )
    if len(own) == len(head[this]) - 1 == width - 1 and not head[this][0].strip():
        return False  # only a saved index is unnamed
    widest = max(map(len, below))
    if len(own) <= 2 and (own[0].startswith(("# ", "sep=")) or own[0].endswith(":")):
        return True
    if len(own) < max(min(2, widest), widest / 2):
        return True
    # A row nearly as full as the header gives itself away if words follow it, and numbers later.
    words_follow = not any(re.match(r"\W*\d", cell) for cell in below[0])
    numbers_later = any(_NUMBER.fullmatch(cell) for row in below[-5:] for cell in row)
    set_apart = len(below[0]) > len(own) or (following > this + 1 and len(below[0]) == widest)
    return words_follow and set_apart and (numbers_later or len(head[this]) < width - 1)


def _is_data(numbers: list[str], filled: int) -> bool:
    """Whether a first row is data. Names may be numbers too, but then they count upwards."""
    counting = all(map(str.isdecimal, numbers)) and len(numbers) > 1
    if counting and list(map(int, numbers)) == sorted(set(map(int, numbers))):
        steps = {int(b) - int(a) for a, b in pairwise(numbers)}
        if len(steps) == 1:
            return False
    return len(numbers) >= filled / 2


def as_table(frame: Any, names: list[str]) -> Any:
    """Name the columns, and drop what is no data: blank rows, repeated headers, a total."""
    blank, header = np.ones(len(frame), bool), np.ones(len(frame), bool)
    for name, (_, column) in zip(names, frame.items(), strict=True):
        if not (blank.any() or header.any()):
            break
        if column.dtype.kind in "fi":
            blank &= column.isna().to_numpy()
            header[:] = False
        else:
            blank &= (column.str.strip(" \t\u00a0-=") == "").to_numpy(bool)
            header &= (column == name).to_numpy(bool)
    unwanted = blank | (header & (len(names) > 1))
    if len(kept := np.flatnonzero(~unwanted)) > 2:
        last = [cell.strip().lower() for cell in frame.iloc[kept[-1]].dropna().astype(str)]
        words = [cell for cell in last if cell and not _NUMBER.fullmatch(cell)]
        if len(words) == 1 and re.fullmatch(_TOTAL, words[0]):
            place = [str(cell).strip().lower() for cell in frame.iloc[kept[-1]]].index(words[0])
            if (frame.iloc[:, place].str.strip().str.lower() == words[0]).sum() == 1:
                note("The last row is a total, and is left out.")
                unwanted[kept[-1]] = True
    frame = frame[~unwanted] if unwanted.any() else frame
    used = [k for k, name in enumerate(names) if name.strip() or (frame.iloc[:, k] != "").any()]
    return frame.iloc[:, used].set_axis([names[k].strip() or f"Unnamed: {k}" for k in used], axis=1)
