"""Which character separates the columns of a text, and whether spaces pad them."""

import csv
import io
import re
from collections import Counter

from albench_datasets.readers.header import NUMBER, is_blank

NO_SEPARATOR = "\x1f"
"""Stands for the separator of a single column."""
_SEPARATORS = "\t,;|"


def find_separator(head: str) -> str:
    """The mark that cuts the first lines most evenly, else a space if that gives columns."""
    if declared := re.match(r'"?sep=(.)"?\n', head):  # Excel's own hint
        return declared[1]
    head = re.sub(r'\\"(?![\t,;|\n"])', "", head)  # R's way to write a quote inside quotes
    scores = {mark: _evenness(head, mark) for mark in _SEPARATORS if mark in head}
    is_aligned = re.search(r"(?m)^ *[\d.-]+  +[\d.-]+", head) and _has_spaced_columns(
        head.replace("\t", " ")
    )
    if is_aligned and not any(even for mark, (even, _) in scores.items() if mark != "\t"):
        return " "
    if any(even for even, _ in scores.values()):
        return max(scores, key=scores.__getitem__)
    return " " if _has_spaced_columns(head) else NO_SEPARATOR


def without_padding(text: str, head: str, separator: str) -> str:
    """Drop the spaces that line columns up, or that follow every separator."""
    bare, spaced = _without_quoted(head), f"{separator} "
    if separator == " ":
        padding = {"\t": " ", "  ": " ", "\n ": "\n", " \n": "\n"}
    elif separator != "\t" and bare.count(spaced) > bare.count(separator) / 2:
        padding = {spaced: separator}
    else:
        return text
    parts = text.lstrip(" ").split('"')
    for padded, plain in padding.items():
        for k in range(0, len(parts), 2):  # the parts outside quotes
            while padded in parts[k]:
                parts[k] = parts[k].replace(padded, plain)
    return '"'.join(parts)


def _without_quoted(head: str) -> str:
    return re.sub(r'"[^"]*("|$)', "x", head)


def _rows(head: str, separator: str) -> list[list[str]]:
    """Enough rows to judge a separator by, even if quotation marks are faulty or only text."""
    csv.field_size_limit(2**30)
    plain = [row for line in head.split("\n") if not is_blank(row := line.split(separator))]
    if len(set(map(len, plain))) == 1 and separator != " " and separator in _without_quoted(head):
        return plain
    rows: list[list[str]] = []
    try:
        lines = io.StringIO(head)
        rows.extend(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        if len(rows) < 5:
            return plain
    return [row for row in rows if not is_blank(row)]


def _evenness(head: str, mark: str) -> tuple[float, float]:
    """How well this separator fits, as two shares.

    The first is of the rows that get the usual number of cells. The second breaks ties, and is of
    the cells that do not look cut in the wrong place.
    """
    rows = _rows(head, mark)
    cut = [[cell.strip() for cell in row[:50]] for row in rows if len(row) > 1]
    if not cut or 2 * len(cut) < len(rows):
        return 0, 0
    even = Counter(len(row) for row in rows if len(row) > 1).most_common(1)[0][1] / len(rows)
    if mark in ",;" and _is_punctuation(head, mark):
        columns = zip(*cut, strict=False)
        phrases = all(sum(" " in cell for cell in column) > len(cut) / 2 for column in columns)
        has_names = len(rows[0]) > 1 and not any(" " in cell for cell in cut[0])
        if not has_names and (phrases or even < 0.9):
            return 0, 0
    cells = [cell for row in cut[: max(5, 2000 // len(cut[-1]))] for cell in row]
    return even, sum(map(_looks_uncut, cells)) / len(cells)


def _looks_uncut(cell: str) -> bool:
    if cell.count('"') % 2:
        return False
    is_quoted_or_number = re.fullmatch(r'"[^"]*"', cell) or NUMBER.fullmatch(cell)
    return bool(is_quoted_or_number) or set(_SEPARATORS).isdisjoint(cell)


def _is_punctuation(head: str, mark: str) -> bool:
    """Whether the mark stands as it does in sentences: among words, and before a space."""
    lines = [line for line in _without_quoted(head).split("\n") if mark in line]
    spaced = sum(f"{mark} " in line for line in lines)
    tight = sum(bool(re.search(rf"\D{mark}\S|{mark}[^\d\s]", line)) for line in lines)
    has_words = head.count(" ") > 1.2 * head.count(f"{mark} ")
    return has_words and spaced > len(lines) / 2 and tight < len(lines) / 5


def _has_spaced_columns(head: str) -> bool:
    """Sentences have spaces too, so there must be numbers, quoted cells or aligned columns."""
    head = re.sub(r"(?m)^#.*| +$", "", head)
    if not (rows := _rows(head, " ")):
        return False
    width, count = Counter(map(len, rows[1:] or rows)).most_common(1)[0]
    if width < 2 or len(rows[0]) < max(2, width - 1):
        return False
    columns = zip(*(row[:100] for row in rows[1:] or rows if len(row) == width), strict=True)
    numeric = [sum(map(bool, map(NUMBER.fullmatch, each))) > 0.8 * len(each) for each in columns]
    if count < 0.9 * (len(rows) - 1):  # a damaged table of numbers, or sentences
        return 2 * count >= len(rows) and sum(numeric) > 0.6 * len(numeric)
    is_laid_out = re.match(r'\s*"[^"]*" +"', head) or head.count("  ") >= len(rows)
    has_names = any(numeric) and not any(map(NUMBER.fullmatch, rows[0]))
    return bool(is_laid_out or has_names or 4 * sum(numeric) > len(numeric))
