"""Whatever the user names as data for a study, loaded and checked."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from albench.contracts.arrays import take
from albench.contracts.dataset import Data, Dataset
from albench.contracts.types import Array, Rows, Task
from albench.errors import InputError, describe
from albench.feedback import Collector, current_listener, listening, note
from albench.preparation import spelling
from albench.preparation.copies import keep_copies_together
from albench.preparation.identifiers import ID_NAME
from albench.preparation.labels import Labels, encode, single_labels, without
from albench.preparation.messages import errors_about
from albench.preparation.options import ReadOptions
from albench.preparation.reading import as_data, given_labels, is_path, read_any, with_test_part
from albench.preparation.schema import fit_schema
from albench.preparation.tables import label_candidates, label_column, stated_task, table_mark
from albench.preparation.typos import refuse_typos
from albench.preparation.unlabelled import holds_word, unlabelled_words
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
    family: str = ""
    """Data sets of one family count once in a verdict across data sets."""

    def renamed(self, name: str) -> "Source":
        return replace(self, name=name)


def load_sources(
    registry: Registry, given: Any, options: ReadOptions, name: str | None = None
) -> list[Source]:
    """Load a spec, a path, a ``Dataset``, or data in memory. A sweep gives several."""
    if is_path(given) and _names_a_file(registry, given):
        data = read_any(registry, given, options)
        return [_source(registry, name or os.path.normpath(given), data, options)]
    if isinstance(given, str | Dataset) or callable(given):
        choices = resolve(registry, "datasets", given)
        found = []
        for choice in choices:
            label = name if name and len(choices) == 1 else choice.label
            data = _load(choice.label, choice.plugin)
            source = _source(registry, label, data, _options_for(data, options))
            found.append(replace(source, family=_family(choice.plugin, choice.label)))
        return found
    with errors_about(name):
        data = as_data(given)
    return [_source(registry, name or "data", data, options)]


def _options_for(data: Data, options: ReadOptions) -> ReadOptions:
    """A named data set's options. Those for columns are meant for the user's own files."""
    is_table = isinstance(data.X, pd.DataFrame)
    if not is_table:
        options = ReadOptions(task=options.task, test=options.test, embed=options.embed)
    if data.y is None or data.task is None or data.kind is None:
        return options
    if is_table:
        ids = spelling.matches(spelling.name_words(data.X.columns), ID_NAME)
        options = replace(options, keep=(*options.keep, *data.X.columns[~ids]))
    return replace(options, accept_labels=True)


def _family(dataset: Dataset, label: str) -> str:
    """A function has no class of its own, so its name stands for one."""
    is_wrapper = type(dataset).__module__.startswith("albench.")
    return dataset.family or (label.partition("[")[0] if is_wrapper else type(dataset).__name__)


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
    with errors_about(name), listening(collector):
        source = _labelled(registry, name, data, options)
    for text in collector.notes:
        note(f"{name}: {text}")
    return replace(source, notes=collector.notes, family=name)


def _labelled(registry: Registry, name: str, data: Data, options: ReadOptions) -> Source:
    label = label_column(data, options)
    if label is None and data.y is None and isinstance(data.X, pd.DataFrame):
        raise InputError(
            f"name the label column with --label. Candidates: {label_candidates(data.X)}."
        )
    task = stated_task(data, label, options)
    if options.test is not None:
        test = read_any(registry, options.test, options)
        data = with_test_part(data, test, label if data.y is None else None, options.cost)
    given, decimal = single_labels(given_labels(data, label)), table_mark(data.X, options)
    blank = holds_word(given, blanks := unlabelled_words(given, options, task, selecting=False))
    labels = encode(without(given, blank), task, decimal, is_final=True)
    if not options.accept_labels:
        refuse_typos(labels)
    rows = np.flatnonzero(labels.known)
    if len(np.unique(labels.values[rows])) < 2:
        raise InputError(
            "comparing needs at least two different labels. To choose first labels, use select."
        )
    typed, schema = fit_schema(data, label, options, decimal, labels)
    if label is not None or not data.task:
        note(f"Label{'' if label is None else f' ({label})'}: {labels}.")
    if unlabelled := len(labels.known) - len(rows):
        note(f"Left out {unlabelled:,} unlabelled row{'s' * (unlabelled > 1)}.")
    labelled = Data(
        take(typed.X, rows) if unlabelled else typed.X,
        labels.values[rows],
        labels.task,
        data.kind,
        None if typed.groups is None else typed.groups[rows],
        None if data.test is None else np.flatnonzero(np.isin(rows, data.test)),
        costs=None if typed.costs is None else typed.costs[rows],
        answers=None if data.answers is None else _answers(data, labels, blanks, decimal)[rows],
    )
    times = [key for key, kind in schema.types.items() if kind.role in ("date", "time")]
    labelled = keep_copies_together(labelled, times if hasattr(labelled.X, "iloc") else ())
    return Source(name, labelled, labels.task, labels.classes, rows, [])


def _answers(data: Data, labels: Labels, blanks: list[str], decimal: str | None) -> Array:
    """Annotators' answers in the labels' class numbers, with NaN where there is none."""
    table = np.asarray(data.answers, None if hasattr(data.answers, "shape") else object)
    if table.ndim != 2 or len(table) != len(labels.known):
        raise InputError(
            f"answers has shape {table.shape}; it needs {len(labels.known)} rows, and a column "
            "for each annotator."
        )
    given = pd.Series(table.ravel())
    with errors_about("answers"):
        return labels.encode(given.mask(holds_word(given, blanks)), decimal).reshape(table.shape)
