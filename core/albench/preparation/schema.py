"""How a user's rows become typed features, kept so that new rows can go the same way."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from albench.contracts.dataset import Data
from albench.contracts.types import Array
from albench.errors import InputError
from albench.feedback import busy
from albench.preparation import spelling
from albench.preparation.columns import ColumnType
from albench.preparation.embedding import embed_images, embed_text_columns
from albench.preparation.identifiers import group_numbers
from albench.preparation.labels import Labels, as_column
from albench.preparation.matrices import as_matrix, check_magnitudes
from albench.preparation.messages import errors_about, listed
from albench.preparation.options import ReadOptions
from albench.preparation.reading import aligned, as_data, is_path, read_any
from albench.preparation.tables import find_column, read_table
from albench.preparation.typed import apply_types
from albench.registry.catalog import Registry


@dataclass(frozen=True, eq=False)
class Schema:
    options: ReadOptions
    decimal: str | None
    width: int
    """The number of columns as given."""
    first_index: int = 0
    columns: list[str] = field(default_factory=list)
    """A table's columns without its label; empty for a matrix."""
    types: dict[str, ColumnType] = field(default_factory=dict)
    """How each column that is a feature is read."""

    def read(self, rows: Any) -> Data:
        """New rows as they are, from a path or from memory."""
        if is_path(rows):
            return read_any(Registry.installed(), rows, self.options)
        if self.types and isinstance(rows, list) and rows and isinstance(rows[0], dict):
            rows = pd.DataFrame(rows)
        return as_data(rows)

    def apply(self, rows: Any, data: Data | None = None) -> Any:
        """New rows, typed exactly as the first ones were. Unseen categories are NaN.

        Pass ``data`` if the rows have been ``read`` already.
        """
        data = self.read(rows) if data is None else data
        with errors_about(rows if is_path(rows) else None):
            if not self.types:
                return self._matrix(data, is_path(rows))
            frame = self._named_columns(data.X)
            X = apply_types(frame, self.types, self.decimal).assemble(frame.columns)
            return embed_text_columns(X, self.options.embed) if self.options.embed else X

    def _matrix(self, data: Data, from_file: bool) -> Any:
        if self.options.embed:
            return _untabled(data, self.options)
        X = data.X
        if sparse.issparse(X) and from_file:  # a sparse file ends at its last used column
            X = aligned(X, data.first_index - self.first_index, self.width)
        if (X := as_matrix(X)).shape[1] != self.width:
            raise InputError(f"The new rows have {X.shape[1]} features, not {self.width}.")
        return X

    def _named_columns(self, X: Any) -> Any:
        """The columns that are features: by name, or by position if the new rows have no names."""
        if not isinstance(X, pd.DataFrame):
            X = pd.DataFrame(X.toarray() if sparse.issparse(X) else X).infer_objects()
            names = self.columns if X.shape[1] == len(self.columns) else list(self.types)
            if X.shape[1] != len(names):
                raise InputError(f"The new rows need {len(names)} columns: {listed(names)}.")
            X = X.set_axis(names, axis=1)
        places = X.columns.get_indexer(list(self.types))
        if (places < 0).any():
            by_key = {key: k for k, key in enumerate(spelling.name_keys(X.columns))}
            loose = [by_key.get(key, -1) for key in spelling.name_keys(self.types)]
            places = np.where(places < 0, loose, places)
        if (places < 0).any():
            missing = listed(pd.Index(list(self.types))[places < 0])
            raise InputError(f"The new rows lack these columns: {missing}.")
        return X.iloc[:, places].set_axis(list(self.types), axis=1)


@busy("Reading the columns")
def fit_schema(
    data: Data,
    label: str | None,
    options: ReadOptions,
    decimal: str | None,
    labels: Labels,
    in_file: Array | None = None,
) -> tuple[Data, Schema]:
    """Data whose X is a checked matrix or a typed table, with groups and costs as numbers.

    The last two arguments are those of ``read_table``.
    """
    groups, costs = data.groups, data.costs
    if isinstance(data.X, pd.DataFrame):
        table = read_table(data, label, options, decimal, labels, in_file)
        check_magnitudes(table.frame)
        X = embed_text_columns(table.frame, options.embed) if options.embed else table.frame
        groups = table.groups
        if options.cost is not None:
            if (name := find_column(data.X, options.cost, "cost")) == label:
                raise InputError("--cost names the label column, which selectors must not see.")
            costs = data.X[name]
        columns = data.X.columns.drop(label or []).tolist()
        schema = Schema(options, decimal, len(columns), 0, columns, table.types)
    else:
        X = _untabled(data, options)
        schema = Schema(options, decimal, X.shape[1], data.first_index)
    rows = X.shape[0]
    groups = None if groups is None else group_numbers(as_column(groups, rows, "groups"))
    costs = None if costs is None else _costs(as_column(costs, rows, "costs"), decimal)
    return replace(data, X=X, groups=groups, costs=costs), schema


def _untabled(data: Data, options: ReadOptions) -> Any:
    for key in ("label", "id", "drop", "keep", "group", "cost"):
        if getattr(options, key):
            raise InputError(f"--{key} names a column, but this data has no named columns.")
    if not options.embed:
        return as_matrix(data.X)
    if not data.files:
        raise InputError("--embed needs a column of free text or a folder of images.")
    return embed_images(data.files, options.embed)


def _costs(column: Any, decimal: str | None) -> Array:
    shown = spelling.NumberFormat.shown_by(spelling.folded(column.head(1000)))
    with errors_about("The costs"):
        costs = ColumnType("number", replace(shown, mark=shown.mark or decimal)).convert(column)
    if (bad := ~(np.isfinite(costs) & (costs > 0))).any():
        row = np.argmax(bad)
        given = spelling.as_text(column)[row]
        raise InputError(f"Each cost must be a number above 0, but row {row} has '{given}'.")
    return np.asarray(costs)
