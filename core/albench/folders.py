"""Where albench keeps what it downloads and computes."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder(purpose: str) -> Path:
    """A sub-folder of ``ALBENCH_CACHE``, or else of the user's cache. It may not exist yet."""
    return Path(os.environ.get("ALBENCH_CACHE") or user_cache_path("albench")) / purpose
