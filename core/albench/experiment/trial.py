"""One repeat on one data set: the split and prepared features that its cells share."""

from dataclasses import dataclass

import numpy as np

from albench.contracts.protocol import Draw, Protocol, Split
from albench.contracts.seeds import stream
from albench.contracts.types import Rows, Scale
from albench.errors import InputError
from albench.experiment.asking import new_cache
from albench.preparation.features import prepare, take
from albench.preparation.sources import Source


@dataclass(frozen=True)
class Setup:
    """How each repeat's pool comes about."""

    protocol: Protocol
    initial: int
    scale: Scale

    def split(self, source: Source, draw: Draw) -> tuple[Split, Rows]:
        """The protocol's checked split, and the starting labels as positions in its pool."""
        split = self.protocol.split(source.data, draw)
        used = split.pool if split.test is None else np.concatenate([split.pool, split.test])
        if len(split.pool) == 0 or (split.test is not None and len(split.test) == 0):
            raise InputError(f"{source.name} has too few rows or groups for a pool and a test set.")
        if np.bincount(used).max() > 1:
            raise InputError("The protocol used a row twice. Pool and test must not overlap.")
        if split.start is not None:
            return split, np.flatnonzero(np.isin(split.pool, split.start))
        if self.initial >= len(split.pool):
            raise InputError(
                f"--initial {self.initial:,} leaves nothing to select: "
                f"the pool of {source.name} has {len(split.pool):,} rows."
            )
        rng = stream(draw.seed, draw.repeat, "start")
        return split, rng.choice(len(split.pool), self.initial, replace=False)


class Trial:
    def __init__(self, source: Source, setup: Setup, draw: Draw) -> None:
        data = source.data
        split, self.start = setup.split(source, draw)
        test = None if split.test is None else take(data.X, split.test)
        self.X, self.X_test = prepare(take(data.X, split.pool), test, data.kind, setup.scale)
        self.y = data.y[split.pool]
        self.y_test = None if split.test is None else data.y[split.test]
        self.rows = source.rows[split.pool]
        self.task = source.task
        self.draw = draw
        self.cache = new_cache(draw)
        self.replays: dict[str | None, tuple[list[tuple[Rows, float]], list[str]]] = {}
        """By selector: the labelled rows and seconds at each budget, and its notes."""
