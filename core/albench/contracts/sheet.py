"""A small table of text, as shown in a terminal, a page or a paper."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sheet:
    """A table, as a named study or a report shows it."""

    title: str
    """The heading above the table."""
    header: list[str]
    """The names of the columns."""
    rows: list[list[str]]
    """The entries of each row, already formatted as text."""
    text_columns: int = 1
    """How many columns at the left hold words. The rest hold numbers."""
    note: str = ""
    """How to read the table."""
    bold: frozenset[tuple[int, int]] = frozenset()
    """The row and column of each entry to stress, counted from 0."""
