"""The batch that a person labels: what goes out, and how it is read back."""

import hashlib
import itertools
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from albench.contracts.dataset import Data
from albench.contracts.types import Array, Rows
from albench.errors import InputError
from albench.preparation import cells
from albench.preparation.labels import as_column

_OWN_NAMES = ("rank", "row")
_APOSTROPHE = r"^'(\s*[=+\-@\t\r])"


@dataclass(frozen=True, eq=False)
class Batches:
    """Batches for one file, as it was read."""

    path: Path
    data: Data
    label: str
    """The name of the column to fill, whether or not the file has it."""

    def outgoing(self, rows: Rows) -> Any:
        """Rank, row, the file's own columns as text, and an empty label column."""
        batch = self._own_columns(rows)
        batch[self._heading(self.label)] = ""
        batch.insert(0, "row", rows)
        batch.insert(0, "rank", np.arange(1, len(rows) + 1))
        return batch

    def labels(self, filled: dict[Path, Data]) -> Any:
        """The file's labels with those of the batches added, as text."""
        X = self.data.X
        in_table = isinstance(X, pd.DataFrame) and self.label in X.columns
        given = X[self.label] if in_table else as_column(self.data.y, X.shape[0])
        labels = cells.as_text(given).to_numpy(object, copy=True)
        origins = np.full(len(labels), self.path, object)
        for path, batch in filled.items():
            try:
                rows, answers = self._incoming(batch.X)
            except InputError as error:
                raise InputError(f"{path} is no batch of {self.path}: {error}") from error
            for row, answer in zip(rows, answers, strict=True):
                if not labels[row].strip():
                    labels[row], origins[row] = answer, path
                elif (
                    answer.strip()
                    and not _agree(pd.Series([labels[row]]), pd.Series([answer]), 0)[0]
                ):
                    raise InputError(
                        f"Row {row} is labelled '{labels[row]}' in {origins[row]} but '{answer}' "
                        f"in {path}. Correct one of them."
                    )
        return pd.Series(labels, dtype="str")

    def _incoming(self, batch: Any) -> tuple[Rows, list[str]]:
        """Rows are found by number, so a batch may be sorted; their cells must match."""
        if not isinstance(batch, pd.DataFrame):
            raise InputError("it is no table.")
        columns = {
            cells.name_key(str(name).removeprefix("'")): batch[name] for name in batch.columns
        }

        def column(name: str) -> Any:
            if cells.name_key(name.removeprefix("'")) not in columns:
                raise InputError(f"it has no column '{name}'.")
            return _unescaped(columns[cells.name_key(name.removeprefix("'"))])

        numbers = cells.numbers(cells.folded(column("row")), "point")
        if not (valid := np.isin(numbers, np.arange(self.data.X.shape[0]))).all():
            raise InputError(f"the file has no row '{column('row')[np.argmin(valid)]}'.")
        rows, label = numbers.astype(np.intp), self._heading(self.label)
        for name, ours in self._own_columns(rows).items():
            if name != label and not (same := _agree(_unescaped(ours), column(name), 1e-5)).all():
                k = np.argmin(same)
                raise InputError(
                    f"its row {rows[k]} has '{column(name)[k][:40]}' under '{name}', but the file "
                    f"has '{ours[k][:40]}'. Was either one edited, or the file sorted?"
                )
        return rows, column(label).tolist()

    def _own_columns(self, rows: Rows) -> Any:
        X = self.data.X
        if isinstance(X, pd.DataFrame):
            part = X.iloc[rows].reset_index(drop=True)
            return pd.DataFrame(
                {self._heading(name): cells.as_text(part[name]) for name in part.columns}
            )
        if self.data.files:
            names = [
                Path(os.path.relpath(self.data.files[row], self.path)).as_posix() for row in rows
            ]
            return pd.DataFrame({"file": names}, dtype="str")
        part = sparse.csr_array(X)[rows].toarray() if sparse.issparse(X) else X[rows]
        digests = [hashlib.sha256(np.asarray(row, float).tobytes()).hexdigest()[:8] for row in part]
        return pd.DataFrame({"check": [f"x{digest}" for digest in digests]}, dtype="str")

    @staticmethod
    def _heading(name: str) -> str:
        return f"{name} (file)" if cells.name_key(name) in _OWN_NAMES else name


def _unescaped(column: Any) -> Any:
    """Without the apostrophe that kept a spreadsheet from reading a formula."""
    return cells.as_text(column).str.replace(_APOSTROPHE, r"\1", regex=True)


def _agree(ours: Any, theirs: Any, tolerance: float) -> Array:
    """Equal, but for what a spreadsheet does to a cell: 007 to 7, 1.50 to 1,5, dates respelt."""
    one, other = (
        cells.folded(each).str.replace(r"\s+", " ", regex=True) for each in (ours, theirs)
    )
    same = np.array(one == other, dtype=bool)
    if same.all():
        return same
    for a, b in itertools.product(_readings(one), _readings(other)):
        same |= np.isclose(a, b, rtol=tolerance, atol=tolerance * 1e-4)
    if tolerance:
        same |= cells.gaps(one) & cells.gaps(other)
        for first, second in itertools.product(("dmy", "mdy"), repeat=2):
            same |= np.abs(cells.dates(one, first) - cells.dates(other, second)) < 1 / 1440
    return same


def _readings(text: Any) -> list[Array]:
    return [cells.numbers(text, None, mark) for mark in ("point", "comma")]
