"""Values that the selectors of one repeat share, and the bill for building them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any, TypeVar, cast

import numpy as np

from albench.contracts.arrays import freeze
from albench.contracts.protocol import Draw
from albench.contracts.seeds import derive_seed, stream
from albench.experiment.checksums import Checksums
from albench.feedback import Collector, current_listener, listening, note

T = TypeVar("T")


@dataclass
class _Entry:
    rng: np.random.Generator
    value: Any = None
    notes: list[str] = field(default_factory=list)
    seconds: dict[Hashable, float] = field(default_factory=dict)
    """The build time of this value and of each cached value that it was built from."""


class Cache:
    """One selector's access to the shared values.

    A selector that finds a value ready is billed its build time all the same, so that timings
    do not depend on which selector ran first.
    """

    def __init__(
        self,
        seed: int = 0,
        shared: dict[Hashable, _Entry] | None = None,
        checksums: Checksums | None = None,
    ) -> None:
        self._seed = seed
        self._shared = {} if shared is None else shared
        self._checksums = checksums
        self._building: list[_Entry] = []
        self._paid: set[Hashable] = set()
        self._billed = 0.0

    @classmethod
    def of(cls, draw: Draw) -> "Cache":
        return cls(derive_seed(draw.seed, draw.repeat, "cache"))

    def for_next_selector(self, checksums: Checksums | None = None) -> "Cache":
        """Every value that it hands out is added to ``checksums``, if given."""
        return Cache(self._seed, self._shared, checksums or self._checksums)

    def clock(self) -> float:
        """Seconds, counting the time that this selector was spared."""
        return perf_counter() + self._billed

    def bill(self, seconds: float) -> None:
        self._billed += seconds

    @property
    def rng(self) -> np.random.Generator | None:
        """The stream of the value that is being built, if any."""
        return self._building[-1].rng if self._building else None

    def get(self, key: Hashable, build: Callable[[], T]) -> T:
        if key not in self._shared:
            self._shared[key] = self._build(key, build)
        entry = self._shared[key]
        if self._checksums:
            self._checksums.add(entry.value)
        self.bill(sum(entry.seconds[part] for part in entry.seconds.keys() - self._paid))
        self._paid.update(entry.seconds)
        if self._building:
            self._building[-1].seconds.update(entry.seconds)
        for text in entry.notes:
            note(text)
        return cast(T, entry.value)

    def _build(self, key: Hashable, build: Callable[[], Any]) -> _Entry:
        entry, collector = _Entry(stream(self._seed, key)), Collector(current_listener())
        began, paid_before = self.clock(), set(self._paid)
        self._building.append(entry)
        try:
            with listening(collector):
                entry.value = freeze(build())
        finally:
            self._building.pop()
        parts = sum(entry.seconds[part] for part in entry.seconds.keys() - paid_before)
        entry.seconds[key] = self.clock() - began - parts
        entry.notes = collector.notes
        self._paid.add(key)
        return entry
