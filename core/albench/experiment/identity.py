"""What shipped results were measured on, in terms that hold on every machine.

A cache key changes with any code or library. This changes only with the data, splits and settings.
"""

import hashlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from msgspec import Struct, structs
from scipy import sparse

from albench.contracts.dataset import Data
from albench.contracts.protocol import Draw
from albench.contracts.suite import Member
from albench.contracts.types import Task
from albench.experiment.records import DatasetInfo
from albench.experiment.repeat import Repeat
from albench.experiment.study import Study
from albench.preparation.sources import Source

_FOR_SHOW = ("kind", "held_out", "family")
"""These fields group the results, and change none."""


class SetIdentity(Struct):
    """One data set of a suite."""

    spec: str
    kind: str
    held_out: bool
    family: str
    task: Task
    pool_rows: int
    metric: str
    higher_is_better: bool
    percent: bool
    budgets: list[int]
    data: str
    """A digest of the rows and their labels."""
    splits: list[str]
    """For each repeat, a digest of the pool, the test rows and the starting rows."""

    def differences(self, other: "SetIdentity") -> list[str]:
        """The fields that keep results from pairing. Either may have more repeats."""
        shared = min(len(self.splits), len(other.splits))
        ours, theirs = (
            structs.asdict(each) | {"splits": each.splits[:shared]} for each in (self, other)
        )
        return [name for name in ours if name not in _FOR_SHOW and ours[name] != theirs[name]]


class Identity(Struct):
    """A suite's settings, and those of its data sets that have results."""

    version: int
    evaluators: list[str]
    initial: list[int]
    datasets: dict[str, SetIdentity] = {}


def identify(study: Study, source: Source, info: DatasetInfo, member: Member) -> SetIdentity:
    metric = info.metrics[info.metric]
    return SetIdentity(
        spec=member.dataset + (f" --embed {member.embed}" if member.embed else ""),
        kind=member.kind,
        held_out=member.held_out,
        family=info.family,
        task=info.task,
        pool_rows=info.pool_rows,
        metric=info.metric,
        higher_is_better=metric.higher_is_better,
        percent=metric.percent,
        budgets=info.budgets,
        data=_digest(_content(source.data, with_rows=not member.embed)),
        splits=[_digest(_split(study, source, number)) for number in range(study.repeats)],
    )


def _content(data: Data, with_rows: bool) -> Iterator[Any]:
    """An embedding's values differ a little between machines, so only its labels count."""
    yield data.y
    if not with_rows:
        return
    if sparse.issparse(data.X):
        yield from (data.X.indptr, data.X.indices, data.X.data)
    elif isinstance(data.X, pd.DataFrame):
        yield from (column for _, column in data.X.items())
    else:
        yield data.X


def _split(study: Study, source: Source, number: int) -> Sequence[Any]:
    repeat = Repeat(source, study.protocol.plugin, (), "none", Draw(study.seed, number))
    starts = (repeat.start(condition.initial) for condition in study.conditions)
    return [repeat.pool_rows, repeat.test_rows, *starts]


def _digest(parts: Iterator[Any] | Sequence[Any]) -> str:
    """Numbers count in single precision, since processors differ in a double's last digit."""
    total = hashlib.sha256()
    for part in parts:
        if pd.api.types.is_numeric_dtype(part):
            numbers = np.asarray(part, "<f4")
            total.update(np.isnan(numbers).tobytes() + np.nan_to_num(numbers).tobytes())
        else:
            total.update("\0".join("" if pd.isna(each) else str(each) for each in part).encode())
    return total.hexdigest()[:12]
