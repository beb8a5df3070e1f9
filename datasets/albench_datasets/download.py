"""Fetching a public file once, checked against its digest."""

import hashlib
import os
from pathlib import Path

from albench import InputError, cache_folder, note


def fetch(url: str, sha256: str) -> Path:
    """The file from the folder ``ALBENCH_DATA``, which is only read, or else from the cache."""
    name = url.rpartition("/")[2]
    if (folder := os.environ.get("ALBENCH_DATA")) and (copy := Path(folder, name)).is_file():
        if hashlib.sha256(copy.read_bytes()).hexdigest() != sha256:
            raise InputError(f"{copy} fails its checksum. Replace it with {url}")
        return copy

    import pooch

    cache = cache_folder("data")
    if not (cache / name).exists():
        note(f"Downloading {name} to {cache}")
    pooch.get_logger().setLevel("WARNING")
    try:
        return Path(pooch.retrieve(url, f"sha256:{sha256}", name, cache))
    except ValueError as error:
        raise InputError(f"The download of {url} fails its checksum, so it was dropped.") from error
    except OSError as error:
        raise InputError(
            f"Cannot download {name} ({type(error).__name__}). Get it from {url}\n"
            f"and put it in {cache}, or in the folder that ALBENCH_DATA names."
        ) from error
