"""CSV and its relatives."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from albench import Data, InputError, Reader
from albench import numerics as nx
from albench_datasets.readers.grid import HEAD_ROWS, as_table, find_header, is_blank
from albench_datasets.readers.text import encoding_of, open_bytes, read_text

LARGE_BYTES = 4_000_000
"""A larger file is parsed by pandas, which keeps plain numbers as numbers and not as text."""
_HEAD_BYTES = 2**19
_SAMPLE_CHARACTERS = 10_000
_GAPS = ["", "NA", "N/A", "NaN", "nan", "null", "NULL", "?"]

Line = tuple[int, list[str]]
"""A row's cells, and the line on which it starts."""


class Delimited(Reader):
    """CSV and TSV, also gzipped, in any usual dialect and encoding."""

    suffixes = tuple(
        f".{kind}{zipped}"
        for kind in ("csv", "tsv", "tab", "txt", "data")
        for zipped in ("", ".gz")
    )

    def read(self, path: Path, part: str | None) -> Data:
        import pandas as pd

        nx.require_memory(2 * (size := path.stat().st_size), "Reading it", "Use fewer rows.")
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            if size > LARGE_BYTES and (frame := _read_quickly(path)) is not None:
                return Data(frame, kind="table")
        text = read_text(path)
        _, names, body = _layout(text)
        rows = [_fitted(row, len(names), line) for line, row in body if not is_blank(row)]
        frame = pd.DataFrame(rows, columns=range(len(names)), dtype="str")
        return Data(as_table(frame, names), kind="table")


def _layout(text: str) -> tuple[str, list[str], Iterator[Line]]:
    """The separator, the columns' names and the rows below them."""
    separator = _separator(text)
    lines = _lines(io.StringIO(text, newline=None), separator)
    head = list(islice(lines, HEAD_ROWS))
    names, start = find_header([row for _, row in head])
    if start == len(head):
        raise InputError("it has a header but no rows of data.")
    return separator, names, chain(head[start:], lines)


def _separator(text: str) -> str:
    from clevercsv import Detector

    sample = "".join(
        io.StringIO(text[: 10 * _SAMPLE_CHARACTERS], newline=None).readlines(_SAMPLE_CHARACTERS)
    )
    if declared := re.match(r'"?sep=(.)"?\n', sample):  # Excel's own hint
        return declared[1]
    dialect = Detector().detect(sample, delimiters=list(",;\t|"))
    return (dialect and dialect.delimiter) or "\x1f"  # a single column has no separator


def _lines(text: Iterable[str], separator: str) -> Iterator[Line]:
    csv.field_size_limit(2**30)
    reader, line = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=True), 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"line {line} has a quotation mark that is not closed properly ({error}). "
            "Is the file cut short?"
        ) from error


def _fitted(row: list[str], width: int, line: int) -> list[str]:
    if len(row) < width or not is_blank(row[width:]):
        cause = (
            "Is the file cut short?"
            if len(row) < width
            else "Put quotes around cells that hold the separator."
        )
        raise InputError(f"line {line} has {len(row)} cells, but the header has {width}. {cause}")
    return row[:width]


def _read_quickly(path: Path) -> Any:
    """The table as the head of the file promises it, or None if the rest breaks that promise."""
    import pandas as pd

    try:
        with open_bytes(path) as file:
            encoding = encoding_of(start := file.read(_HEAD_BYTES))
        encoding = "utf-8" if encoding == "ascii" else encoding
        separator, names, body = _layout(start.decode(encoding, "ignore"))
        head = list(islice(body, HEAD_ROWS // 2))[:-1]  # the last may have been cut
        rows = [_fitted(row, len(names), line) for line, row in head if not is_blank(row)]
        mark = (
            ","
            if separator != "," and any(re.fullmatch(r"-?\d+,\d+", cell) for cell in chain(*rows))
            else "."
        )
        numeric = [
            k for k, cells in enumerate(zip(*rows, strict=True)) if _are_plain_numbers(cells, mark)
        ]
        frame = pd.read_csv(
            path,
            sep=separator,
            decimal=mark,
            encoding=encoding,
            header=None,
            skiprows=head[0][0] - 1,
            dtype={k: "str" for k in range(len(names)) if k not in numeric},
            keep_default_na=False,
            na_values=dict.fromkeys(numeric, _GAPS),
            skipinitialspace=any(
                f"{separator} ".encode() in line for line in start.splitlines()[: head[0][0]]
            ),
        )
    except (ValueError, IndexError):
        return None
    if frame.shape[1] != len(names) or any(frame[k].dtype.kind not in "fi" for k in numeric):
        return None
    # pandas fills a short row up, so blanks in the last column may hide one.
    last, expected = frame.iloc[:, -1], (len(frame) + 1) * (len(names) - 1)
    if (last.isna() | (last == "")).any() and _count(path, separator) != expected:
        with io.TextIOWrapper(open_bytes(path), encoding) as text:
            for line, row in _lines(text, separator):
                if line >= head[0][0] and len(row) != len(names) and not is_blank(row):
                    _fitted(row, len(names), line)
    return as_table(frame, names)


def _count(path: Path, separator: str) -> int:
    with open_bytes(path) as file:
        parts = iter(lambda: file.read(2**20), b"")
        return sum(
            int(np.count_nonzero(np.frombuffer(part, np.uint8) == ord(separator))) for part in parts
        )


def _are_plain_numbers(cells: tuple[str, ...], mark: str) -> bool:
    """Fractions, or small whole numbers that recur: nothing that might be a code such as 007."""
    filled, mark = [cell for cell in cells if cell not in _GAPS], re.escape(mark)
    if all(re.fullmatch(r"-?(0|[1-9]\d{0,3})", cell) for cell in filled):
        return len(set(filled)) < len(filled)
    fractions = all(re.fullmatch(rf"-?\d+({mark}\d+)?([eE][+-]?\d+)?", cell) for cell in filled)
    return fractions and not all(
        re.fullmatch(rf"-?([1-9]\d{{0,2}}{mark}\d{{3}}|\d+)", cell) for cell in filled
    )
