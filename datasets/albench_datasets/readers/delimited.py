"""CSV and its relatives. Arrow parses files of every size, and each cell stays text."""

import csv
import io
import mimetypes
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from albench import Data, InputError, Reader
from albench_datasets.readers.dialect import NO_SEPARATOR, find_separator, without_padding
from albench_datasets.readers.exports import from_tool_table
from albench_datasets.readers.files import plain_or_packed, read_text, starts_like
from albench_datasets.readers.grid import as_table
from albench_datasets.readers.header import HEAD_ROWS, find_header, is_blank
from albench_datasets.readers.lines import FASTTEXT_LABEL, read_lines

_HEAD_CHARACTERS, _MIN_HEAD_ROWS = 2**17, 6
_FEW_ROWS = 500
_BIBLIOGRAPHY_RECORD = re.compile(
    r"^(TY  - \w+|PMID- \d+|@(?i:article|book|inproceedings)\{.*,|%0 Journal Article) *$", re.M
)
"""The line that opens a record of RIS, MEDLINE, BibTeX or EndNote."""


class _UnevenRow(InputError):
    """A row has more or fewer cells than the header."""


class Delimited(Reader):
    """CSV, TSV, columns apart by spaces, and one text a line. Takes any other text file too."""

    suffixes = plain_or_packed(".csv", ".tsv", ".tab", ".txt", ".data", ".dat")

    def accepts(self, path: Path) -> bool:
        is_unknown = mimetypes.guess_type(path.name)[0] is None
        is_text = rb"\xff\xfe|\xfe\xff|[^\0]+\Z"
        return super().accepts(path) or (is_unknown and starts_like(path, is_text))

    def read(self, path: Path, part: str | None) -> Data:
        text = read_text(path, self.encoding)
        text += "" if text.endswith("\n") else "\n"
        if _BIBLIOGRAPHY_RECORD.search(_head(text)) and not path.name.lower().endswith(
            (".csv", ".tsv")
        ):
            raise InputError(
                "it lists references as RIS, MEDLINE, BibTeX or EndNote does. Export them from "
                "your reference manager as CSV."
            )
        text = _without_size_line(text)
        separator = NO_SEPARATOR if FASTTEXT_LABEL.match(text) else find_separator(_head(text))
        is_csv = path.name.lower().endswith(plain_or_packed(".csv", ".tsv"))
        is_csv = is_csv or not re.search(r'(?m)^[^"\n]', _head(text))  # every line is quoted
        if separator == NO_SEPARATOR and (not is_csv or FASTTEXT_LABEL.match(text)):
            return Data(read_lines(text, self.header))
        # NumPy writes the header as the last remark above its numbers.
        if remarks := re.match(r"(?:#.*\n)*# (?=.*\n[-+\d.e\t ,;]+\n)", text):
            names, numbers = text[remarks.end() :].split("\n", 2)[:2]
            if names.strip().count(separator) == numbers.strip().count(separator):
                text = "\n" * remarks[0].count("\n") + text[remarks.end() :]
        text = without_padding(text, _head(text), separator)
        return from_tool_table(_table(text, separator, self.header))


def _without_size_line(text: str) -> str:
    """Drop the first line in which word2vec and fastText state the size of their table."""
    shape = re.match(r"(\d+) (\d\d+|[2-9])(?=\n(.*))", text)
    if shape and (int(shape[1]), int(shape[2])) == (
        text.count("\n") - 1,
        len(shape[3].split()) - 1,
    ):
        return text[shape.end() :]
    return text


def _head(text: str) -> str:
    """The first lines, and fewer of them if they are long."""
    end = 0
    for count in range(HEAD_ROWS):
        if end > _HEAD_CHARACTERS and count >= _MIN_HEAD_ROWS:
            break
        end = text.find("\n", end) + 1 or len(text)
    return text[:end]


def _table(text: str, separator: str, header: bool | None) -> Any:
    """Quotation marks enclose cells, unless the file shows that they are only text."""
    if '"' not in text:
        return as_table(*_parse(text, separator, header, quoted=False))

    def without_quoting() -> tuple[Any, list[str]] | None:
        mark, head = re.escape(separator), _head(text)
        enclosed = re.findall(rf'(?m)^(?:.*{mark})?"[^"{mark}\n]*"(?:{mark}|$)', head)
        if 2 * len(enclosed) < head.count("\n"):
            with suppress(_UnevenRow):
                return _parse(text, separator, header, quoted=False)
        return None

    # A program that quotes cells leaves no quotation mark in an unquoted one.
    if _line_with_bad_quote(text, separator, strict=True):
        if plain := without_quoting():
            return as_table(*plain)
        if line := _line_with_bad_quote(text, separator, strict=False):
            text = text.replace('\\"', '""')  # R's way to write a quote inside quotes
            if _line_with_bad_quote(text, separator, strict=True):
                raise InputError(
                    f"line {line} has a quotation mark that is not closed properly. "
                    "Is the file cut short?"
                )
    try:
        frame, names = _parse(text, separator, header, quoted=True)
    except _UnevenRow:
        if plain := without_quoting():
            return as_table(*plain)
        raise
    # Two stray marks also enclose the lines between them. Those lines then read like all others.
    rows = len(frame) + (names[0] != "column 1")
    plain = None
    with suppress(InputError):  # the file cannot be read without quoting
        plain = without_quoting() if rows < text.count("\n") else None
    if plain and len(plain[0]) > len(frame):
        columns = zip(plain[0].items(), frame.items(), strict=False)
        if separator == "\t" or any(
            _number_masked_values(a) <= _number_masked_values(b) for (_, a), (_, b) in columns
        ):
            return as_table(*plain)
    return as_table(frame, names)


def _number_masked_values(column: Any) -> set[str]:
    """The column's distinct values, with every number in them written as 0."""
    return set(column.str.replace(r"-?\d[\d.]*", "0", regex=True).unique())


def _line_with_bad_quote(text: str, separator: str, strict: bool) -> int | None:
    """The first line that breaks CSV's rules for quotes, which Arrow would pass over."""
    import pyarrow as pa
    from pyarrow import compute

    mark = rf"\x{ord(separator):02x}\n"
    unquoted = rf'[^"{mark}]*' if strict else rf'(?:[^"{mark}][^{mark}]*)?'
    cells = rf'^(?:(?:"(?:[^"]|"")*"|{unquoted})[{mark}])*'
    text = text[: text.index("\n", text.rindex('"')) + 1]
    content = pa.array([text.encode()], pa.large_binary())
    if compute.match_substring_regex(content, cells + "$")[0].as_py():
        return None
    rest = compute.replace_substring_regex(content, cells, "")[0].as_py()
    return int(text.count("\n") - rest.count(b"\n") + 1)


def _parse(text: str, separator: str, header: bool | None, quoted: bool) -> tuple[Any, list[str]]:
    """The rows below the header, and the columns' names."""
    head = _head(text)
    quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    reader = csv.reader(io.StringIO(head), delimiter=separator, quoting=quoting)
    rows, ends = zip(*((row, reader.line_num) for row in reader), strict=True)
    is_cut = quoted and len(head) < len(text) and len(rows) > 2
    names, start = find_header(rows[:-1] if is_cut else rows, header)
    lines_above = (0, *ends)[start]
    offset = sum(len(line) + 1 for line in head.split("\n")[:lines_above])
    if not re.compile(r"\s*\S").match(text, offset):
        raise InputError("it has a header but no rows of data.")
    return _frame(_columns(text, offset, separator, quoted, len(names))), names


def _columns(text: str, offset: int, separator: str, quoted: bool, width: int) -> Any:
    import pyarrow as pa
    from pyarrow import csv as arrow_csv

    padded: list[Any] = []
    faulty: list[Any] = []

    def uneven(row: Any) -> str:
        surplus = row.actual_columns - width
        if is_blank(row.text.replace('""', "").split(separator)):
            return "skip"
        is_padded = surplus > 0 and row.text.rstrip(" ").endswith(separator * surplus)
        (padded if is_padded else faulty).append(row)
        return "skip" if is_padded else "error"

    names = list(map(str, range(width)))
    content = pa.py_buffer(text.encode())[len(text[:offset].encode()) :]
    parsing = arrow_csv.ParseOptions(
        delimiter=separator,
        quote_char=quoted and '"',
        newlines_in_values=quoted,
        invalid_row_handler=uneven,
    )
    types = arrow_csv.ConvertOptions(
        check_utf8=False, column_types=dict.fromkeys(names, pa.large_string())
    )
    # Small blocks are faster, but each must hold a whole row.
    for block in (2**20 + 4096 * width, len(content) + 1):
        padded.clear()
        reading = arrow_csv.ReadOptions(
            use_threads=False, block_size=min(block, 2**30), column_names=names
        )
        with suppress(pa.ArrowInvalid):
            table = arrow_csv.read_csv(content, reading, parsing, types)
            break
        if faulty:
            line = text.count("\n", 0, f"\n{text}".find(f"\n{faulty[0].text}\n", offset)) + 1
            cells = faulty[0].actual_columns
            cause = "Is the file cut short?"
            cause = cause if cells < width else "Put quotes around cells that hold the separator."
            raise _UnevenRow(f"line {line} has {cells} cells, but the header has {width}. {cause}")
    else:
        raise InputError("it has a row of more than 1 GB.")
    if not padded:
        return table
    parts, text = [], f"\n{text}"
    for row in padded:  # cut the surplus separators off, and start again
        found = text.index(f"\n{row.text}\n", offset) + 1
        parts += [text[offset:found], row.text.rstrip(" ")[: width - row.actual_columns]]
        offset = found + len(row.text)
    return _columns("".join([*parts, text[offset:]]), 0, separator, quoted, width)


def _frame(table: Any) -> Any:
    """A short table is one block of strings: a pandas column costs as much as 500 cells."""
    import pandas as pd
    import pyarrow as pa

    if table.num_rows < _FEW_ROWS:
        chunks = [chunk for column in table.columns for chunk in column.chunks]
        cells = pa.chunked_array(chunks, pa.large_string()).to_numpy()
        return pd.DataFrame(cells.reshape(table.shape[::-1]).T, dtype=object)
    columns = map(pd.arrays.ArrowStringArray, table.columns)
    return pd.DataFrame(dict(enumerate(columns)), copy=False)
