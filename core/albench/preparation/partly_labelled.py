"""Data that a person is labelling, with the labels so far."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from albench.contracts.dataset import Data
from albench.contracts.types import Task
from albench.errors import InputError
from albench.feedback import note
from albench.preparation import spelling
from albench.preparation.batch_files import batch_paths
from albench.preparation.batches import Batches
from albench.preparation.labels import Labels, encode, single_labels, without
from albench.preparation.log import ADJUDICATION, Log, entries
from albench.preparation.matching import same_labels
from albench.preparation.messages import errors_about, listed, listed_rows
from albench.preparation.options import ReadOptions
from albench.preparation.reading import given_labels, is_path, read_any, read_file
from albench.preparation.schema import Schema, fit_schema
from albench.preparation.tables import label_column, possible_labels, stated_task, table_mark
from albench.preparation.typos import refuse_typos
from albench.preparation.unlabelled import holds_word, label_keys, unlabelled_words
from albench.registry.catalog import Registry


@dataclass(frozen=True, eq=False)
class PartlyLabelled:
    data: Data
    """Typed features. ``y`` is a Series of the labels as given, NaN where none or skipped."""
    labels: Labels
    task: Task | None
    """The task if the user or the data stated it; if not, more labels may change it."""
    skip_word: str
    decimal: str | None
    schema: Schema
    batches: Batches
    log: Log
    """The data's own labels, and every line of the batch files."""

    def describe(self) -> None:
        """Say how far the labelling has come."""
        known, name = self.labels.known, self.batches.label
        found = f", with {self.labels}" if known.any() else ""
        note(f"Label ({name}): {known.sum():,} of {len(known):,} rows are labelled{found}.")
        log, is_class = self.log, self.labels.task == "classification"
        if len(log.skipped):
            note(
                f"Rows marked '{self.skip_word}' are left out: {len(log.skipped):,} "
                "(--skip sets another word)."
            )
        if len(log.waiting):
            note(
                f"Rows that are blank in a batch are not offered again: {len(log.waiting):,}. "
                "To release one, delete it from the batch."
            )
        if len(disputed := np.unique(log.disputed["row"])):
            ties = f"Left out for a tie: {len(log.tied):,}. " if is_class and len(log.tied) else ""
            note(f"Labels conflict in {listed_rows(disputed)}. {ties}status lists them all.")
        X = self.batches.original.X
        if isinstance(X, pd.DataFrame) and list(X.columns[:2]) == ["rank", "row"]:
            note("This looks like a batch. Name your own file first, and batches after --labels.")
        elif known.all():
            note(
                "No row is without a label. If one of the labels means that there is none, pass "
                "--unlabelled WORD. To test selectors on labelled data, use compare."
            )


def load_partly_labelled(
    registry: Registry,
    given: Any,
    y: Any = None,
    batch_files: Sequence[str | Path] = (),
    skip_word: str = "skip",
    options: ReadOptions | None = None,
    adjudications: Sequence[str | Path] = (),
) -> PartlyLabelled:
    """Load a path or data in memory, and add the labels of its filled-in batches."""
    options = options or ReadOptions()
    if options.test is not None:
        raise InputError("A test set goes to status, and not to the campaign.")
    path = Path(given).expanduser() if is_path(given) else None
    original = read_any(registry, given, options)
    original = original if y is None else replace(original, y=y)
    with errors_about(path):
        label = _label_column(original, options)
        if label is None and original.y is None and not batch_files:
            _require_no_hidden_label(original.X, options)
        own, task = (
            single_labels(given_labels(original, label)),
            stated_task(original, label, options),
        )
        blanks = unlabelled_words(own, options, task, selecting=True)
        own = without(own, holds_word(own, blanks))
    batches = Batches(path, original, label or _new_label_name(original), options.id)

    def lines_of(file: Path) -> Any:
        return batches.incoming(file, read_file(registry, file, header=True), blanks, skip_word)

    final = batch_paths(adjudications)
    others = {each.resolve() for each in [*final, *([path] if path else [])]}  # a pattern's catch
    files = [each for each in batch_paths(batch_files) if each.resolve() not in others]
    later = [lines_of(each) for each in files]
    later += [lines_of(each).query("not waiting").assign(purpose=ADJUDICATION) for each in final]

    def batches_with(key: str) -> list[Path]:
        pairs = zip([*files, *final], later, strict=True)
        return [file for file, lines in pairs if (label_keys(lines["label"]) == key).any()]

    log = _own_log(own, later, skip_word, path).then(*later)
    answers = (
        pd.Series(log.commonest(len(own))) if later else without(own, holds_word(own, [skip_word]))
    )
    with errors_about(path):
        decimal = table_mark(original.X, options)
        labels = encode(answers, task, decimal)
        if not options.accept_labels:
            refuse_typos(labels, batches_with)
        if labels.task == "classification" and len(log.tied):
            answers = without(answers, np.isin(answers.index, log.tied))
            labels = encode(answers, labels.task, decimal)
        in_batch = np.isin(own.index, log.table["row"][log.table["step"] > 0])
        in_file = labels.known & own.notna().to_numpy() & ~in_batch
        data, schema = fit_schema(original, label, options, decimal, labels, in_file)
    data = replace(data, y=without(answers, ~labels.known))
    return PartlyLabelled(data, labels, task, skip_word, decimal, schema, batches, log)


def _label_column(data: Data, options: ReadOptions) -> str | None:
    try:
        return label_column(data, options)
    except InputError as error:
        if options.label is None:
            raise
        raise InputError(f"{error} If there is no label column yet, leave out --label.") from error


def _own_log(own: Any, batches: list[Any], skip_word: str, path: Path | None) -> Log:
    """The labels in the data itself. One that was copied from a batch is no second opinion."""
    given = own.dropna()
    if given.dtype.kind == "O":
        given = given[(spelling.as_text(given).str.strip() != "").to_numpy()]
    given = given.astype(object).mask(holds_word(given, [skip_word]))
    lines = entries(given.index, given, path and str(path), step=0)
    if batches:
        both = lines.merge(pd.concat(batches).dropna(subset="label"), on="row")
        copied = both["row"][same_labels(both["label_x"], both["label_y"])]
        lines = lines[~lines["row"].isin(copied)]
    return Log(lines)


def _require_no_hidden_label(X: Any, options: ReadOptions) -> None:
    if isinstance(X, pd.DataFrame) and (names := possible_labels(X, options)):
        raise InputError(
            f"No column is called label, but this may be one: {listed(names)}. "
            "Name the label with --label. If there is none yet, --keep or --drop what is listed."
        )


def _new_label_name(data: Data) -> str:
    """The file may have a column called label that the user has declared something else."""
    taken = isinstance(data.X, pd.DataFrame) and "label" in set(spelling.name_keys(data.X.columns))
    return "new label" if taken else "label"
