"""Whatever the user names as data, loaded and checked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from albench.contracts.dataset import Data
from albench.contracts.types import Rows, Task
from albench.errors import InputError
from albench.preparation.features import take
from albench.preparation.labels import encode
from albench.preparation.matrices import as_matrix
from albench.registry.catalog import Registry
from albench.registry.resolve import resolve


@dataclass(frozen=True)
class ReadOptions:
    """How to understand a user's file or DataFrame."""

    label: str | None = None
    id: Sequence[str] = ()
    drop: Sequence[str] = ()
    group: str | None = None
    test: str | Path | None = None
    task: Task | None = None
    embed: str | None = None


@dataclass(frozen=True, eq=False)
class Source:
    """A data set that is ready for a study: every row labelled, and the labels encoded."""

    name: str
    data: Data
    task: Task
    classes: list[str]
    rows: Rows
    """The position of each row in the data as the user gave it."""
    notes: list[str]
    """How the data was read."""

    def renamed(self, name: str) -> "Source":
        return replace(self, name=name)


def load_sources(
    registry: Registry, given: object, options: ReadOptions, name: str | None = None
) -> list[Source]:
    """Load a spec, a ``Dataset``, a ``Data`` or an (X, y) pair. A sweep gives several."""
    if isinstance(given, tuple) and len(given) == 2:
        given = Data(*given, kind="table" if hasattr(given[0], "iloc") else "features")
    if isinstance(given, Data):
        return [_source(name or "data", given, options)]
    choices = resolve(registry, "datasets", given)
    return [_source(choice.label, choice.plugin.load(), options) for choice in choices]


def check_features(X: Any) -> Any:
    """X in a form that ``features.prepare`` takes, or an error that names the bad place."""
    return X if hasattr(X, "iloc") else as_matrix(X)


def _source(name: str, data: Data, options: ReadOptions) -> Source:
    X = check_features(data.X)
    labels = encode(data.y, X.shape[0], options.task or data.task)
    rows = np.flatnonzero(labels.known)
    if len(np.unique(labels.values[rows])) < 2:
        raise InputError(f"{name} needs at least two different labels to compare selectors on.")
    labelled = Data(
        X if labels.known.all() else take(X, rows),
        labels.values[rows],
        labels.task,
        data.kind,
        None if data.groups is None else np.asarray(data.groups)[rows],
        None if data.test is None else np.flatnonzero(np.isin(rows, data.test)),
    )
    return Source(name, labelled, labels.task, labels.classes, rows, [])
