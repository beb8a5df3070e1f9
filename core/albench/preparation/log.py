"""The log of a labelling job in the user's own words, and which of its answers count."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from albench.contracts.types import Array, Rows, Task
from albench.preparation.labels import Labels, encode
from albench.preparation.matching import same_labels
from albench.preparation.unlabelled import label_keys

AUDIT, REVIEW, ADJUDICATION = "audit", "review", "adjudication"
_AUTHORITY = {REVIEW: 1, ADJUDICATION: 2}


def entries(rows: Any, labels: Any = None, annotator: Any = None, **others: Any) -> Any:
    """Lines for the log. Each other argument is one value, or one for each row.

    A line without a label is ``waiting`` for one, or else its answer was withheld. An audit row
    has a ``weight``: the number of rows from which it was drawn.
    """
    labels = np.full(len(rows), None) if labels is None else np.asarray(labels, object)
    annotators = annotator if isinstance(annotator, np.ndarray) else [annotator] * len(rows)
    columns = {
        "row": np.asarray(rows, np.intp),
        "label": pd.Series(labels, dtype=object),
        "annotator": pd.Series(annotators, dtype=object),
    }
    usual = {"purpose": "", "weight": np.nan, "waiting": False}
    return pd.DataFrame(columns | usual | others, pd.RangeIndex(len(rows)))


@dataclass(frozen=True, eq=False)
class Log:
    table: Any
    """``entries`` with a ``step``: 0 for the data's own labels, then one for each batch."""

    def then(self, *batches: Any) -> "Log":
        """The log with these ``entries`` added. A row's equal labels get one spelling."""
        first = int(self.table["step"].to_numpy().max(initial=0)) + 1
        later = [each.assign(step=step) for step, each in enumerate(batches, first)]
        table = pd.concat([self.table, *later], ignore_index=True)
        answered = table["row"].to_numpy()[~table["waiting"].to_numpy()]
        if not pd.Index(answered).is_unique and len(shared := _shared(table)):
            earliest = shared.groupby("row")["label"].transform("first")
            same = same_labels(earliest, shared["label"])
            table.loc[shared.index[same], "label"] = earliest[same]
        return Log(table)

    @cached_property
    def standing(self) -> Any:
        """The answers that nothing overrules: a second look does, and an adjudication both."""
        answers = self.table[~self.table["waiting"]]
        if not answers["purpose"].isin(list(_AUTHORITY)).any():
            return answers
        authority = answers["purpose"].map(_AUTHORITY).fillna(0)
        return answers[authority == authority.groupby(answers["row"]).transform("max")]

    @cached_property
    def disputed(self) -> Any:
        """The standing answers about rows whose labels differ, with each one's ``votes``."""
        shared = _shared(self.standing)
        shared = shared.assign(key=label_keys(shared["label"]))
        votes = shared.groupby(["row", "key"])["row"].transform("size")
        return shared.assign(votes=votes)[votes < shared.groupby("row")["row"].transform("size")]

    @cached_property
    def leading(self) -> Any:
        """Of ``disputed``, the answers with the most votes in their row."""
        votes = self.disputed["votes"]
        return self.disputed[votes == votes.groupby(self.disputed["row"]).transform("max")]

    @cached_property
    def tied(self) -> Rows:
        """The rows on which the votes are evenly split. To correct oneself later is no tie."""
        if self.standing["row"].is_unique:
            return np.empty(0, np.intp)
        kinds = self.leading.groupby("row")[["key", "annotator", "step"]].nunique(dropna=False)
        corrected = (kinds["annotator"] == 1) & (kinds["step"] > 1)
        return np.asarray(kinds.index[(kinds["key"] > 1) & ~corrected], np.intp)

    @cached_property
    def first_opinions(self) -> Any:
        """The labels of rows that have several, without those that were given to overrule."""
        shared = _shared(self.table[~self.table["purpose"].isin(list(_AUTHORITY))])
        return shared.assign(key=label_keys(shared["label"]))

    @cached_property
    def waiting(self) -> Rows:
        """The rows that went out and have not been answered since."""
        table = self.table
        if not table["waiting"].any():
            return np.empty(0, np.intp)
        is_last = ~table["row"].duplicated(keep="last")
        is_open = (table["purpose"] == REVIEW) | ~table["row"].isin(self.standing["row"])
        rows = table["row"][table["waiting"] & is_last & is_open]
        return np.sort(rows.to_numpy(np.intp))

    @cached_property
    def skipped(self) -> Rows:
        """The rows whose every standing answer was withheld."""
        rows = self.standing["row"]
        return np.setdiff1d(rows, rows[self.standing["label"].notna()])

    @cached_property
    def confirmed(self) -> Rows:
        """The rows that have had a second look or an adjudication."""
        return np.unique(self.standing["row"][self.standing["purpose"].isin(list(_AUTHORITY))])

    @cached_property
    def origins(self) -> Any:
        """The line with which each row entered the log."""
        return self.table.drop_duplicates("row")

    def out_as(self, rows: Rows) -> Any:
        """The ``purpose`` and ``weight`` with which each of these rows waits for its answer."""
        last = self.table.drop_duplicates("row", keep="last")
        found = last[last["waiting"]].set_index("row").reindex(rows)
        return found[["purpose", "weight"]].fillna({"purpose": ""}).reset_index(drop=True)

    def encoded(self, task: Task | None, decimal: str | None) -> Labels:
        """The ``standing`` answers. Those of a tie between classes count as withheld."""
        given = self.standing.set_index("row")["label"]
        labels = encode(given.infer_objects(), task, decimal)
        if labels.task == "regression" or not len(self.tied):
            return labels
        kept = given.mask(np.isin(self.standing["row"], self.tied))
        return encode(kept.infer_objects(), labels.task, decimal)

    def commonest(self, rows: int) -> Array:
        """Each row's commonest standing label, or NaN."""
        given = pd.concat([self.standing.dropna(subset="label"), self.leading])
        given = given.drop_duplicates("row", keep="last")
        labels = np.full(rows, np.nan, object)
        labels[given["row"]] = given["label"]
        return labels


def _shared(table: Any) -> Any:
    given = table[table["label"].notna()]
    return given[given["row"].duplicated(keep=False)]
