"""A text file's bytes, and their encoding."""

import gzip
from pathlib import Path

from albench import InputError
from albench import numerics as nx

_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "gb18030", "cp932", "cp949"),
)
_WAY_OUT = "Use fewer rows."


def read_bytes(path: Path) -> bytes:
    """The content, unzipped if the name ends in .gz."""
    if path.suffix.lower() != ".gz":
        nx.require_memory(3 * path.stat().st_size, "Reading it", _WAY_OUT)
        return path.read_bytes()
    parts: list[bytes] = []
    with gzip.open(path) as file:
        while part := file.read(2**26):
            parts.append(part)
            nx.require_memory(2 * len(parts) * 2**26, "Unzipping it", _WAY_OUT)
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
