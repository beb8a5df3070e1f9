"""The batch that a person labels: what goes out, and how it is read back."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from albench.contracts.dataset import Data
from albench.contracts.types import Array, Rows
from albench.errors import InputError
from albench.feedback import note
from albench.preparation import spelling
from albench.preparation.identifiers import named_as_identifiers
from albench.preparation.labels import single_labels
from albench.preparation.log import AUDIT, REVIEW, entries
from albench.preparation.matching import same_values
from albench.preparation.messages import errors_about, listed
from albench.preparation.reading import is_path, row_count
from albench.preparation.unlabelled import holds_word

WEIGHT, SUGGESTION = "audit weight", "suggestion"
_PLACES = ("rank", "row")
OWN_NAMES = (*_PLACES, "purpose", WEIGHT, SUGGESTION)
"""The columns that a batch adds to the file's."""
_APOSTROPHE = r"^'(\s*[=+\-@\t\r])"
_WIDEST_DENSE = 20_000_000


@dataclass(frozen=True, eq=False)
class Batches:
    """Batches for one file, or for data in memory."""

    path: Path | None
    original: Data
    """The data as it was read."""
    label: str
    """The name of the column to fill, whether or not the file has it."""
    ids: Sequence[str] = ()
    """The columns that the user called identifiers."""

    def outgoing(self, rows: Rows, purposes: Any, weights: Any, suggestions: Any = None) -> Any:
        """Rank, row, the file's own columns as text, and an empty label column.

        Columns for the other arguments appear only if they have something to say.
        """
        batch = self.own_columns(rows)
        batch[self.label] = ""
        batch.columns = _headings(batch.columns, OWN_NAMES)
        if suggestions is not None:
            batch[SUGGESTION] = pd.Series(suggestions, dtype=object)
        if (purposes != "").any():
            batch["purpose"] = purposes.astype(object)
        if (purposes == AUDIT).any():
            batch[WEIGHT] = spelling.as_text(weights).astype(object)
        batch.insert(0, "row", rows)
        batch.insert(0, "rank", np.arange(1, len(rows) + 1))
        return batch

    def own_columns(self, rows: Rows) -> Any:
        """What shows each row, as text: a table's columns, an image's path or a check code."""
        X, files = self.original.X, self.original.files
        if isinstance(X, pd.DataFrame):
            return _as_strings(X.iloc[rows])
        if files:
            return _file_names([files[row] for row in rows], self.path)
        part = sparse.csr_array(X)[rows] if sparse.issparse(X) else np.asarray(X)[rows]
        codes = [_check_code(part[k : k + 1]) for k in range(len(rows))]
        return pd.DataFrame({"check": codes}, dtype=object)

    def incoming(self, path: Path, batch: Data, blanks: Sequence[str], skip_word: str) -> Any:
        """A batch's lines for the log, by row. A label that is one of ``blanks`` is none."""
        with errors_about(f"{path} is no batch of {self.path or 'this data'}"):
            columns, name, rows = self._match(batch)
        with errors_about(path):
            labels = _unescaped(single_labels(columns[name]))
            purposes, weights = _purposes(columns.drop(columns=name), rows)
        is_blank = holds_word(labels, blanks) | (labels.str.strip() == "").to_numpy()
        # The blanks of a plain list, or of a copy of the file, keep no row from being offered.
        ranks = ["rank", "rank (file)"]
        own_ranks = _keys(self.own_columns(rows[:1]).columns).isin(ranks).sum()
        went_out = bool(_keys(batch.X.columns).isin(ranks).sum() > own_ranks)
        if is_blank.all():
            empty = f"{path} holds no label: its column '{name}' is empty."
            if not went_out:
                raise InputError(f"{empty} Fill it in and save the file, or leave it out.")
            note(f"{empty} Its rows count as still out.")
        named = spelling.as_text(columns.get("annotator", pd.Series([""] * len(rows)))).str.strip()
        lines = entries(
            rows,
            labels.mask(is_blank | holds_word(labels, [skip_word])),
            named.mask(named == "", str(path)).to_numpy(object),
            purpose=purposes,
            weight=weights,
            waiting=is_blank,
        )
        return lines[went_out | ~is_blank].sort_values("row", kind="stable")

    def _match(self, batch: Data) -> tuple[Any, str, Rows]:
        """A batch's added columns under folded names, the one with its labels, and its rows."""
        if not isinstance(batch.X, pd.DataFrame):
            raise InputError("it is no table.")
        first = self.own_columns(np.arange(1))
        names, frame, shift = first.columns, batch.X, 0
        if _is_headed_by(frame, first):
            headings = [
                "rank",
                "row",
                *_headings(names, OWN_NAMES),
                *frame.columns[2 + len(names) :],
            ]
            frame, shift = frame.set_axis(headings, axis=1), 1
        columns = frame.set_axis(_keys(frame.columns), axis=1)
        columns = columns.loc[:, ~columns.columns.duplicated()]
        shared = {}  # each of the file's columns that the batch has too, and its name there
        for name, key in zip([*names, self.label], _keys([*names, self.label]), strict=True):
            there = f"{key} (file)" if f"{key} (file)" in columns or key in _PLACES else key
            if there in columns:
                shared[name] = there
        usual = shared.pop(self.label, None)
        added = columns.drop(columns=list(shared.values()))
        label = self._label_among(added, usual, batch.label)
        if "rank" in columns and len(names.drop(self.label, errors="ignore")) and not shared:
            raise InputError(f"it has none of the file's columns: {listed(names)}.")
        theirs = _as_strings(columns[list(shared.values())]).set_axis(list(shared), axis=1)
        if "row" in columns:
            rows = self._rows_by_number(columns["row"], shift)
        else:
            rows, theirs = self._rows_by_identifier(theirs)
        self._require_same_rows(rows, theirs)
        return added, label, rows

    def _label_among(self, columns: Any, usual: str | None, declared: str | None) -> str:
        """The column that we left empty, unless a labelling tool put the answers in its own."""
        found = [name for name in (usual, *_keys([declared or "", "label"])) if name in columns]
        others = columns.columns.difference([*OWN_NAMES, "id", "text", "annotator", *found])
        if {"id", "annotator"} <= set(columns) and len(others) == 1:  # Label Studio's question
            found.append(others[0])
        if not found:
            raise InputError(
                f"it has no column '{self.label}'. The answers belong under that name."
            )
        filled = (
            name for name in found if not spelling.as_text(columns[name]).isin(["", "[]"]).all()
        )
        return str(next(filled, found[0]))

    def _rows_by_number(self, column: Any, shift: int) -> Rows:
        numbers = spelling.numbers(spelling.folded(column), "point") + shift
        valid = (numbers >= 0) & (numbers < row_count(self.original.X))
        if not (valid := valid & (numbers == np.floor(numbers))).all():
            raise InputError(f"the file has no row '{spelling.as_text(column)[np.argmin(valid)]}'.")
        return numbers.astype(np.intp)

    def _rows_by_identifier(self, theirs: Any) -> tuple[Rows, Any]:
        """Find rows by a column that tells them apart. Also returns the columns left to check."""
        X = self.original.X
        ours = X if isinstance(X, pd.DataFrame) else self.own_columns(np.arange(row_count(X)))
        is_id = named_as_identifiers(theirs)
        declared = _keys(theirs.columns).isin(_keys(self.ids))
        problem = "it needs a column 'row', or one that tells the file's rows apart, such as an id."
        for name in theirs.columns[np.lexsort([~is_id, ~declared])][:20]:
            known, wanted = (
                pd.Index(_unescaped(each[name]).str.strip()) for each in (ours, theirs)
            )
            once = np.flatnonzero(~known.duplicated(keep=False) & (known != ""))
            places = known[once].get_indexer(wanted)
            if (places >= 0).all():
                return once[places], theirs.drop(columns=name)
            if "needs" in problem and len(once) > len(known) / 2:
                value = wanted[np.argmin(places)]
                count = "several rows" if value in known else "no row"
                problem = f"the file has {count} with '{value[:40]}' under '{name}'."
        raise InputError(problem)

    def _require_same_rows(self, rows: Rows, theirs: Any) -> None:
        """A batch may be sorted or saved again, but each row must still be the file's row."""
        ours = self.own_columns(rows)[theirs.columns]
        rounded = {}
        for name in theirs.columns[(ours.to_numpy() != theirs.to_numpy()).any(axis=0)]:
            same, close = same_values(_unescaped(ours[name]), _unescaped(theirs[name]))
            if not (same | close).all():
                raise _mismatch(rows, ours[name], theirs[name], ~(same | close))
            if not same.all():
                rounded[name] = ~same
        if rounded:  # an order number or a time that was cut short fits its neighbours too
            exact = self.original.X[theirs.columns.drop(list(rounded))]
            twins = _as_strings(exact).duplicated(keep=False) if exact.shape[1] else None
            for name, differs in rounded.items():
                unsure = differs if twins is None else differs & twins.to_numpy()[rows]
                if unsure.any():
                    raise _mismatch(rows, ours[name], theirs[name], unsure)


def predictions_table(
    data: Data, folder: Any, predictions: Array, confidence: Array, is_given: Array
) -> Any:
    """Row, the data's own columns, and what is said of each row. Images are in ``folder``."""
    said = {
        "prediction": predictions,
        "confidence": confidence.round(4),
        "source": pd.Categorical.from_codes(is_given.astype(int), ["model", "label"]),
    }
    own = pd.DataFrame()
    if isinstance(data.X, pd.DataFrame):
        own = data.X.set_axis(_headings(data.X.columns, ["row", *said]), axis=1)
    elif data.files:
        own = _file_names(data.files, folder)
    numbers = pd.DataFrame({"row": np.arange(len(predictions))})
    return pd.concat([numbers, own, pd.DataFrame(said)], axis=1)


def _purposes(columns: Any, rows: Rows) -> tuple[Array, Array]:
    """Why each row went out, and the weights of the audit rows."""
    blank = pd.Series([""] * len(rows))
    said, weights = (spelling.folded(columns.get(name, blank)) for name in ("purpose", WEIGHT))
    purposes = said.where(said.isin([AUDIT, REVIEW]), "").to_numpy(object)
    # A spreadsheet may show 1234 as 1,234 or as 1234,00.
    whole = weights.str.replace(r"[.,]00?$|[.,'\s]([0-9]{3})", r"\1", regex=True)
    numbers = spelling.numbers(whole, "point")
    if (bad := (purposes == AUDIT) & ~(np.isfinite(numbers) & (numbers >= 1))).any():
        raise InputError(
            f"the audit row {rows[np.argmax(bad)]} needs its number under '{WEIGHT}'. Restore it. "
            "For a plain random sample of your own, write 1."
        )
    return purposes, np.where(purposes == AUDIT, numbers, np.nan)


def _file_names(files: Sequence[Any], folder: Any) -> Any:
    folder = folder if is_path(folder) else None
    names = [Path(os.path.relpath(file, folder)).as_posix() for file in files]
    return pd.DataFrame({"file": names}, dtype=object)


def _check_code(row: Any) -> str:
    if sparse.issparse(row):
        row.sum_duplicates()
        row = row.toarray() if row.shape[1] <= _WIDEST_DENSE else [row.indices, row.data]
    return f"x{hashlib.sha256(np.asarray(row, float).tobytes()).hexdigest()[:8]}"


def _is_headed_by(batch: Any, first: Any) -> bool:
    """Whether a batch was written with the file's first row taken for its header."""
    headings = _keys(batch.columns[: 2 + first.shape[1]])
    if list(headings[:2]) != ["rank", "row"] or len(headings) < 2 + first.shape[1]:
        return False
    value, name = _keys([first.iloc[0, 0], first.columns[0]])
    return bool(headings[2] == value and not headings.isin([name, f"{name} (file)"]).any())


def _mismatch(rows: Rows, ours: Any, theirs: Any, differs: Any) -> InputError:
    k = np.argmax(differs)
    return InputError(
        f"its row {rows[k]} has '{theirs[k][:40]}' under '{ours.name}', but the file has "
        f"'{ours[k][:40]}'. Was either one edited, or were the file's rows sorted or deleted? "
        "Without its column 'row', a batch is matched by an identifier."
    )


def _as_strings(table: Any) -> Any:
    """A table as one block of strings. Columns of one type are converted together."""
    strings = np.empty(table.shape, object)
    codes, dtypes = pd.factorize(table.dtypes.to_numpy())
    for code, dtype in enumerate(dtypes):
        part = table if len(dtypes) == 1 else table.iloc[:, codes == code]
        if dtype.kind in "fiu" and isinstance(dtype, np.dtype):
            text = spelling.as_text(pd.Series(part.to_numpy().ravel()))
            strings[:, codes == code] = text.to_numpy(object).reshape(part.shape)
        elif isinstance(dtype, pd.StringDtype):
            strings[:, codes == code] = part.to_numpy(object, na_value="")
        else:
            texts = [spelling.as_text(column).to_numpy(object) for _, column in part.items()]
            strings[:, codes == code] = np.column_stack(texts)
    return pd.DataFrame(strings, columns=table.columns, dtype=object)


def _keys(names: Any) -> Any:
    return pd.Index(spelling.name_keys(str(name).removeprefix("'") for name in names), object)


def _headings(names: Any, ours: Sequence[str]) -> list[str]:
    taken = _keys(names).isin(ours)
    return [f"{name} (file)" if clash else name for name, clash in zip(names, taken, strict=True)]


def _unescaped(column: Any) -> Any:
    """Without the apostrophe that kept a spreadsheet from reading a formula."""
    return spelling.as_text(column).str.replace(_APOSTROPHE, r"\1", regex=True)
