"""CSV and its relatives."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from albench import Data, InputError, Reader
from albench_datasets.readers.grid import HEAD_ROWS, as_table, find_header, is_blank
from albench_datasets.readers.text import encoding_of, read_bytes

LARGE_BYTES = 4_000_000
"""A larger file goes through Arrow, which keeps decimal fractions as numbers and not as text."""
_SAMPLE_CHARACTERS = 20_000
_FRACTION = re.compile(r"-?\d+(\.\d+)?([eE][+-]?\d+)?|")
_MAYBE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}|-?\d*")


class Delimited(Reader):
    """CSV and TSV, also gzipped, in any usual dialect and encoding."""

    suffixes = tuple(
        f".{kind}{zipped}"
        for kind in ("csv", "tsv", "tab", "txt", "data")
        for zipped in ("", ".gz")
    )

    def read(self, path: Path, part: str | None) -> Data:
        import pandas as pd

        content = read_bytes(path)
        encoding = encoding_of(content)
        with io.TextIOWrapper(io.BytesIO(content), encoding, newline=None) as text:
            separator = _separator(text)
        head = list(islice(_rows(content, encoding, separator), HEAD_ROWS))
        names, start = find_header([row for _, row in head])
        if start == len(head):
            raise InputError("it has a header but no rows of data.")
        frame = None
        if len(content) > LARGE_BYTES:
            frame = _by_arrow(content, encoding, separator, len(names), head[start:])
        if frame is None:
            body = islice(_rows(content, encoding, separator), start, None)
            rows = [_fitted(row, len(names), line) for line, row in body if not is_blank(row)]
            frame = pd.DataFrame(rows, columns=range(len(names)), dtype="str")
        return Data(as_table(frame, names), kind="table")


def _separator(text: io.TextIOWrapper) -> str:
    from clevercsv import Detector

    sample = "".join(text.readlines(_SAMPLE_CHARACTERS))
    if declared := re.match(r'"?sep=(.)"?\n', sample):  # Excel's own hint
        return declared[1]
    dialect = Detector().detect(sample[: 10 * _SAMPLE_CHARACTERS], delimiters=list(",;\t|"))
    return (dialect and dialect.delimiter) or "\x1f"  # a single column has no separator


def _rows(content: bytes, encoding: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row with the line on which it starts."""
    csv.field_size_limit(2**30)
    with io.TextIOWrapper(io.BytesIO(content), encoding, newline=None) as text:
        reader = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=True)
        line = 1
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


def _by_arrow(
    content: bytes, encoding: str, separator: str, width: int, head: list[tuple[int, list[str]]]
) -> Any:
    """The same cells, many times faster. None if the file needs the careful route."""
    import pyarrow as pa
    from pyarrow import csv as arrow

    rows = [row for _, row in head if len(row) == width]
    unbalanced = b'"' in content and content.count(b'"') % 2
    if not rows or unbalanced or f"{separator} ".encode() in content[:1000]:
        return None
    types = {
        str(k): pa.float64() if _holds_fractions(cells) else pa.large_string()
        for k, cells in enumerate(zip(*rows, strict=True))
    }
    plain = encoding.lower() in ("ascii", "utf-8", "utf-8-sig")
    try:
        table = arrow.read_csv(
            pa.BufferReader(content),
            arrow.ReadOptions(
                column_names=list(types),
                skip_rows=head[0][0] - 1,
                encoding="utf8" if plain else encoding,
                block_size=2**22,
            ),
            arrow.ParseOptions(delimiter=separator, newlines_in_values=b'"' in content),
            arrow.ConvertOptions(column_types=types),
            memory_pool=pa.system_memory_pool(),
        )
    except pa.ArrowInvalid:
        return None
    return table.to_pandas(
        split_blocks=True, self_destruct=True, memory_pool=pa.system_memory_pool()
    )


def _holds_fractions(cells: tuple[str, ...]) -> bool:
    return all(map(_FRACTION.fullmatch, cells)) and not all(map(_MAYBE_THOUSANDS.fullmatch, cells))
