"""A text file's bytes, and their encoding."""

import gzip
from pathlib import Path
from typing import Any

from albench import InputError
from albench import numerics as nx

_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "gb18030", "cp932", "cp949"),
)


def open_bytes(path: Path) -> Any:
    """The file's content, unzipped if its name ends in .gz."""
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")


def read_bytes(path: Path) -> bytes:
    """Refuses a file that could not be held as separate strings, a dozen bytes for each byte."""
    parts: list[bytes] = []
    with open_bytes(path) as file:
        while part := file.read(2**26):
            parts.append(part)
            nx.require_memory(
                12 * sum(map(len, parts)),
                "Reading it as text",
                "Save it as Parquet, or use fewer rows.",
            )
    return b"".join(parts)


def encoding_of(content: bytes) -> str:
    import chardet

    found = chardet.detect(content, max_bytes=len(content) or 1, include_encodings=_ENCODINGS)
    if found["encoding"] is None:
        raise InputError("this is a binary file, not text. Does its name have the right ending?")
    return found["encoding"]


def read_text(path: Path) -> str:
    content = read_bytes(path)
    return content.decode(encoding_of(content))
