"""A small table of text, as shown in a terminal, a page or a paper."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sheet:
    title: str
    header: list[str]
    rows: list[list[str]]
    text_columns: int = 1
    """So many columns at the left hold words; the rest hold numbers."""
    note: str = ""
    """How to read the table."""
    bold: frozenset[tuple[int, int]] = frozenset()
    """The row and column of each entry to stress, counted from 0."""
