"""Where a table starts in a grid of cells, and whether its first row names the columns."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import Literal

from albench import InputError

HEAD_ROWS = 200
BLANK = " \t\u00a0-="
"""A row with only these characters is empty, or a ruled line."""
NUMBER = re.compile(r"[+-]?[\d.,]*\d\.?(e[+-]?\d+)?", re.IGNORECASE)
USUAL_NAMES = {"label", "labels", "class", "target", "text", "sentence", "id", "row"}
_GAPS = {"", "?", "-", ".", "na", "n/a", "nan", "null", "none", "inf", "-inf"}
_PLAIN_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_UNIT = re.compile(r"[(\[].*[)\]]")

Grid = Sequence[Sequence[str]]
Vote = Literal["name", "maybe name", "data", "either", "none"]


def is_blank(row: Sequence[str]) -> bool:
    return not "".join(row).strip(BLANK)


def find_header(head: Grid, header: bool | None) -> tuple[list[str], int]:
    """The columns' names, and the place in ``head`` at which the data starts."""
    places = [k for k, row in enumerate(head) if not is_blank(row)]
    if not places:
        raise InputError("it holds no data.")
    width = Counter(len(head[k]) for k in reversed(places[-HEAD_ROWS // 2 :])).most_common(1)[0][0]
    titles = takewhile(lambda pair: _is_title(*pair, head, width), pairwise(places))
    first = places[len(list(titles))]
    top = min(first, next(k for k in places if len(head[k]) == width))
    names, body = list(head[first]), [head[k] for k in places if k > first]
    if len(names) == width - 1:  # a separator ends each row, or R has left its row names unnamed
        trailing = not any(row[-1].strip() for row in body)
        names = [*names, ""] if trailing else ["", *names]
    has_names = header is not False and _is_header(names, [row for row in body if row != names])
    if header is None and (has_names is None or (not has_names and top < first)):
        shown = ", ".join(head[first if has_names is None else top][:8])[:80]
        raise InputError(
            f"the first row ({shown}) may be a header or data. Pass --header or --no-header."
        )
    if not (has_names or header):
        return [f"column {k + 1}" for k in range(width)], top
    if has_names is False and top < first:  # a header with few names, which looked like a title
        return list(head[top]), top + 1
    below = _filled_cells(head[first + 1]) if first + 1 < len(head) else []
    has_units = bool(below) and all(_UNIT.fullmatch(cell) and len(cell) < 16 for cell in below)
    later = (cell for row in body[1:] for cell in row)
    return names, first + 1 + (has_units and not any(map(_UNIT.fullmatch, later)))


def _filled_cells(row: Sequence[str]) -> list[str]:
    return [cell.strip() for cell in row if cell.strip()]


def _is_title(this: int, following: int, head: Grid, width: int) -> bool:
    """Whether a row at the top is a title or a remark, rather than the header."""
    own = _filled_cells(head[this])
    if len(own) == len(head[this]) - 1 == width - 1 and not head[this][0].strip():
        return False  # only a saved index is unnamed
    if own[0].startswith(("# ", "sep=")) and (len(own) <= 2 or len(head[this]) != width):
        return True
    if len(own) == len(head[this]) >= width and following == this + 1:
        return len(own) <= 2 and own[0].endswith(":") and ":" not in "".join(head[-1][:1])
    below = [_filled_cells(row) for row in head[following:] if not is_blank(row)]
    widest = max(map(len, below))
    if len(own) < max(min(2, widest), widest / 2) or (len(own) <= 2 and own[0].endswith(":")):
        return True
    # A title may be nearly as full as the header. Then words follow it, and numbers only later.
    words_follow = not any(re.match(r"\W*\d", cell) for cell in below[0])
    numbers_later = any(NUMBER.fullmatch(cell) for row in below[-5:] for cell in row)
    set_apart = len(below[0]) > len(own) or (following > this + 1 and len(below[0]) == widest)
    return words_follow and set_apart and (numbers_later or len(head[this]) < width - 1)


def _is_header(first: Sequence[str], body: Grid) -> bool | None:
    """Each column votes by how its first cell differs from the rest. None if they disagree."""
    body = [row for row in body if len(row) >= len(first)]
    places = sorted({*range(len(first))[:30], *range(len(first))[-30:]})
    # Names may be numbers too, such as years or wavelengths. Then they rise, or fall evenly.
    steps = _differences([cell.strip() for cell in first[:60]])
    is_even = steps == [1] or (len(steps) > 1 and len(set(steps)) == 1 and steps[0] != 0)
    is_rising = len(steps) > 2 and min(steps) > 0
    votes: Counter[Vote] = Counter()
    for k in places:
        cell = first[k].strip().lower()
        rest = [each for row in body if (each := row[k].strip().lower()) not in _GAPS]
        if cell in USUAL_NAMES and cell not in rest:
            return True
        if not (is_even or is_rising) or not _PLAIN_NUMBER.fullmatch(cell):
            votes[_vote(cell, rest)] += 1
        elif (is_even and len(steps) > 3) or not _fits_column(cell, rest):
            votes["name"] += 1
        else:
            votes["either" if is_even else "data"] += 1
    names, data = votes["name"] + votes["maybe name"], votes["data"]
    if votes["name"] >= max(1, data + votes["either"]) or names > data + votes["either"]:
        return True
    return False if data > names + votes["either"] and not votes["name"] else None


def _differences(row: Sequence[str]) -> list[float]:
    """From each number in a row to the next."""
    numbers = [float(cell) for cell in row if _PLAIN_NUMBER.fullmatch(cell)]
    return [round(b - a, 6) for a, b in pairwise(numbers)]


def _fits_column(cell: str, rest: Sequence[str]) -> bool:
    """Whether a number could belong to a column: it is spelt alike, and is of their size."""
    alike = [
        float(each)
        for each in rest
        if _spelling_pattern(each.lstrip("-")) == _spelling_pattern(cell.lstrip("-"))
    ]
    return bool(alike) and abs(float(cell)) <= 10 * max(1, *map(abs, alike))


def _vote(cell: str, rest: Sequence[str]) -> Vote:
    if cell in _GAPS:
        return "none"
    if NUMBER.fullmatch(cell) or cell in rest:
        return "data"
    if not rest:
        return "maybe name"
    if sum(map(bool, map(NUMBER.fullmatch, rest))) > 0.8 * len(rest):
        return "name"
    words, usual = len(cell.split()), sorted(len(each.split()) for each in rest)[len(rest) // 2]
    if usual >= 4 or min(map(len, rest)) >= 40:  # free text, or a vector
        is_question = cell.endswith("?") and not any(each.endswith("?") for each in rest)
        return "data" if (words >= 4 or len(cell) >= 40) and not is_question else "maybe name"
    if all(re.search(r"\d", each) for each in rest):  # dates, codes, amounts with a unit
        if not re.search(r"\d", cell):
            return "name"
        return "data" if _spelling_pattern(cell) in set(map(_spelling_pattern, rest)) else "none"
    is_category = 2 * len(set(rest)) <= len(rest)
    return "maybe name" if is_category or words == 1 < usual else "none"


def _spelling_pattern(cell: str) -> str:
    """``img_12.png`` has the shape ``a_0.a``."""
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d_]+", "a", cell))
