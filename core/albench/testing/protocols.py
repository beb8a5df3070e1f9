"""What every protocol must do. Each check's docstring says how to mend a failure."""

import copy
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from albench.contracts.dataset import Data
from albench.contracts.protocol import Draw, Protocol, Split
from albench.testing.cases import make_case
from albench.testing.requirements import (
    pickling,
    require,
    require_shuffled,
    require_unchanged,
    try_inputs,
)


def checks(protocol: Protocol) -> Iterator[Callable[[Protocol], None]]:
    yield from (valid_split, shuffled_pool, whole_groups, determinism, untouched_input, pickling)


def valid_split(protocol: Protocol) -> None:
    """Return positions in the data, none of them twice; start must be part of the pool."""

    def valid(data: Data) -> None:
        split = _split(protocol, data)
        require(isinstance(split, Split), "split did not return albench.Split")
        parts = [np.asarray(rows) for rows in (split.pool, split.test) if rows is not None]
        require(all(len(rows) for rows in parts), "the pool or the test set is empty")
        used = np.concatenate(parts)
        exist = used.dtype.kind in "iu" and np.isin(used, np.arange(len(data.y))).all()
        require(exist, "the split holds something other than positions of rows")
        require(len(np.unique(used)) == len(used), "a row is used twice")
        inside = split.start is None or np.isin(split.start, split.pool).all()
        require(inside, "a starting row is not in the pool")

    try_inputs(_inputs(), valid)


def shuffled_pool(protocol: Protocol) -> None:
    """Files are often sorted by class: order the pool by draw.rng().permutation."""
    try_inputs(_inputs(1), lambda data: require_shuffled(data.y[_split(protocol, data).pool]))


def whole_groups(protocol: Protocol) -> None:
    """Keep the rows of each of data.groups on one side, or raise InputError if there are groups."""

    def whole(data: Data) -> None:
        if (split := _split(protocol, data)).test is not None:
            shared = np.isin(data.groups[split.pool], data.groups[split.test])
            require(not shared.any(), "a group is on both sides")

    try_inputs({name: data for name, data in _inputs().items() if data.groups is not None}, whole)


def determinism(protocol: Protocol) -> None:
    """Draw all randomness from draw.rng(), and keep no state."""

    def repeatable(data: Data) -> None:
        plugin = copy.deepcopy(protocol)
        first, second = (plugin.split(copy.deepcopy(data), Draw(0, 0)) for _ in range(2))
        for name in ("pool", "test", "start"):
            same = np.array_equal(getattr(first, name), getattr(second, name))
            require(same, f"the same draw gave different {name} rows")

    try_inputs(_inputs(), repeatable)


def untouched_input(protocol: Protocol) -> None:
    """The data is shared by all repeats: work on a copy."""

    def unchanged(data: Data) -> None:
        plugin, names = copy.deepcopy(protocol), ("X", "y", "groups", "test")
        require_unchanged(data, names, lambda: plugin.split(data, Draw(0, 0)))

    try_inputs(_inputs(), unchanged)


def _split(protocol: Protocol, data: Data) -> Split:
    return copy.deepcopy(protocol).split(copy.deepcopy(data), Draw(0, 0))


def _inputs(count: int | None = None) -> dict[str, Data]:
    case, amounts = make_case(300, 0, 1), make_case(300, 0, 1, classes=0)
    order = np.argsort(case.y)
    data = Data(case.X[order], case.y[order], "classification", "features")
    inputs = {
        "300 rows of three classes, sorted by class": data,
        "300 rows with a regression target": Data(amounts.X, amounts.y, "regression", "features"),
        "300 rows in 30 groups": replace(data, groups=np.arange(300) % 30),
        "300 rows with a fixed test part": replace(data, test=np.arange(0, 300, 4)),
    }
    return dict(list(inputs.items())[:count])
