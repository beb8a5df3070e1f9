"""Whatever the user names as data for a study, loaded and checked."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from albench.contracts.dataset import Data, Dataset
from albench.contracts.types import Rows, Task
from albench.errors import InputError, describe
from albench.feedback import Collector, current_listener, listening, note
from albench.preparation.features import take
from albench.preparation.labels import encode
from albench.preparation.options import ReadOptions
from albench.preparation.reading import (
    as_data,
    blaming,
    is_path,
    read_file,
    understand,
    with_test_part,
)
from albench.preparation.tables import label_candidates, label_column
from albench.registry.catalog import Registry
from albench.registry.resolve import resolve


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
    registry: Registry, given: Any, options: ReadOptions, name: str | None = None
) -> list[Source]:
    """Load a spec, a path, a ``Dataset``, or data in memory. A sweep gives several."""
    if is_path(given) and _names_a_file(registry, given):
        data = read_file(registry, Path(given).expanduser(), options.sheet)
        return [_source(registry, name or os.path.normpath(given), data, options)]
    if isinstance(given, str | Dataset) or callable(given):
        choices = resolve(registry, "datasets", given)
        # The options for columns are meant for the user's own files.
        plain = ReadOptions(task=options.task, test=options.test, embed=options.embed)
        found = []
        for choice in choices:
            label = name if name and len(choices) == 1 else choice.label
            data = _load(choice.label, choice.plugin)
            found.append(
                _source(registry, label, data, options if hasattr(data.X, "iloc") else plain)
            )
        return found
    with blaming(name):
        data = as_data(given)
    return [_source(registry, name or "data", data, options)]


def _names_a_file(registry: Registry, given: Any) -> bool:
    name = str(given).partition("[")[0].strip()
    if not isinstance(given, str):
        return True
    if name in registry.entries["datasets"]:
        return False
    looks_like_path = ":" not in name and bool(set(name) & {".", "/"})
    return looks_like_path or os.path.lexists(Path(given).expanduser())


def _load(label: str, dataset: Dataset) -> Data:
    try:
        return as_data(dataset.load())
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"The data set {label} failed to load: {describe(error)}") from error


def _source(registry: Registry, name: str, data: Data, options: ReadOptions) -> Source:
    collector = Collector(current_listener())
    with blaming(name), listening(collector):
        source = _labelled(registry, name, data, options)
    for text in collector.notes:
        note(f"{name}: {text}")
    return replace(source, notes=collector.notes)


def _labelled(registry: Registry, name: str, data: Data, options: ReadOptions) -> Source:
    label = None
    if isinstance(data.X, pd.DataFrame):
        label = label_column(data.X, options, data.y)
        if label is None and data.y is None:
            raise InputError(
                f"name the label column with --label. Candidates: {label_candidates(data.X)}."
            )
    if (test := options.test) is not None:
        test = read_file(registry, Path(test), options.sheet) if is_path(test) else as_data(test)
        data = with_test_part(data, test, label if data.y is None else None)
    stated = data.task
    data, decimal = understand(data, label, options)
    labels = encode(data.y, options.task or stated, decimal)
    rows = np.flatnonzero(labels.known)
    if len(np.unique(labels.values[rows])) < 2:
        raise InputError(
            "comparing needs at least two different labels. To choose first labels, use select."
        )
    if label is not None or not stated:
        note(f"Label{'' if label is None else f' ({label})'}: {labels}.")
    if unlabelled := len(labels.known) - len(rows):
        note(f"Left out {unlabelled:,} unlabelled row{'s' * (unlabelled > 1)}.")
    labelled = Data(
        take(data.X, rows) if unlabelled else data.X,
        labels.values[rows],
        labels.task,
        data.kind,
        None if data.groups is None else data.groups[rows],
        None if data.test is None else np.flatnonzero(np.isin(rows, data.test)),
    )
    return Source(name, labelled, labels.task, labels.classes, rows, [])
