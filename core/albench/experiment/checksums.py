"""Noticing writes to shared arrays, since some libraries ignore the read-only flag."""

import zlib
from typing import Any

import numpy as np

from albench.contracts.arrays import arrays_in
from albench.contracts.types import Array


class Checksums:
    """Checksums of arrays, each taken when the array was first added."""

    def __init__(self) -> None:
        self._taken: dict[int, tuple[Array, int]] = {}

    def add(self, value: Any) -> None:
        for array in arrays_in(value):
            if id(array) not in self._taken:
                self._taken[id(array)] = array, _checksum(array)

    def are_unchanged(self) -> bool:
        return all(_checksum(array) == before for array, before in self._taken.values())


def _checksum(array: Array) -> int:
    return 0 if array.dtype.hasobject else zlib.crc32(np.ravel(array, "K").view(np.uint8).data)
