"""From a path or an object in memory to ``Data``, with its values as they were given."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from albench.contracts.dataset import Data
from albench.errors import InputError, describe
from albench.feedback import busy
from albench.preparation.labels import as_column
from albench.preparation.limits import require_room
from albench.preparation.matrices import as_matrix
from albench.preparation.messages import errors_about
from albench.preparation.options import ReadOptions
from albench.preparation.tables import find_column
from albench.registry.catalog import OWN_DISTRIBUTION, Registry


def read_any(registry: Registry, given: Any, options: ReadOptions) -> Data:
    if not is_path(given):
        return as_data(given)
    path = Path(given).expanduser()
    return read_file(registry, path, options.sheet, options.header, options.encoding)


def read_file(
    registry: Registry,
    path: Path,
    part: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
) -> Data:
    """A plugin's reader goes before the built-in ones."""
    if not path.exists():
        raise InputError(f"There is no file or folder '{path}'.")
    if path.is_file() and path.stat().st_size == 0:
        raise InputError(f"{path} is empty.")
    entries = sorted(
        registry.entries["readers"].values(), key=lambda e: e.origin == OWN_DISTRIBUTION
    )
    with errors_about(path), busy(f"Reading {path.name}"):
        for entry in entries:
            try:
                reader = entry.plugin()
                # This works on a frozen dataclass too.
                object.__setattr__(reader, "header", header)
                object.__setattr__(reader, "encoding", encoding)
                if reader.accepts(path):
                    return as_data(reader.read(path, part))
            except InputError:
                raise
            except Exception as error:
                reason = describe(error)[:200]
                raise InputError(
                    f"cannot be read as {entry.name}; is it damaged? ({reason})"
                ) from error
        raise InputError("no reader knows this kind of file. See 'albench list readers'.")


def is_path(given: object) -> bool:
    return isinstance(given, str | os.PathLike)


def as_data(given: Any) -> Data:
    """``Data`` from itself, an (X, y) pair or a bare X. A table's columns get distinct names."""
    is_pair = isinstance(given, tuple) and len(given) == 2
    data = given if isinstance(given, Data) else Data(*given) if is_pair else Data(given)
    X = data.X.to_frame() if isinstance(data.X, pd.Series) else data.X
    if not isinstance(X, pd.DataFrame) and hasattr(X, "to_pandas"):  # Polars or Arrow
        X = X.to_pandas()
    if isinstance(X, np.ndarray):
        require_room(X.shape, "This data")  # before any work on its labels
    if not isinstance(X, pd.DataFrame):
        return data
    if X.empty:
        raise InputError("the table has no rows of data.")
    names = pd.Series(list(map(str, X.columns)), dtype=object)
    if not names.is_unique:
        copies = names.groupby(names).cumcount()
        names = names.where(copies == 0, names + " (" + (copies + 1).map(str).astype(object) + ")")
    X = X.copy(deep=False)
    X.index, X.columns = pd.RangeIndex(len(X)), pd.Index(names, dtype=object)
    return replace(data, X=X)


def row_count(X: Any) -> int:
    try:
        return int(X.shape[0] if hasattr(X, "shape") else len(X))
    except (TypeError, IndexError):
        raise InputError(f"X must hold one sample a row, not be a {type(X).__name__}.") from None


def given_labels(data: Data, label: str | None) -> Any:
    """Each row's label as a Series: ``y``, or else the label column."""
    return as_column(data.X[label] if data.y is None and label else data.y, row_count(data.X))


def with_test_part(data: Data, test: Data, label: Any, cost: str | None) -> Data:
    """Append a fixed test set, so that its columns are read just as the pool's are."""
    if isinstance(data.X, pd.DataFrame) != isinstance(test.X, pd.DataFrame):
        raise InputError("--test must have the same format as the data.")
    sizes = row_count(data.X), row_count(test.X)
    if isinstance(data.X, pd.DataFrame):
        own = test.X
        if cost is not None:  # nobody pays for test rows
            name = find_column(data.X, cost, "cost")
            own = own.assign(**{name: data.X[name].iloc[0]})
        names = [find_column(own, name, "test") for name in data.X.columns]
        X = pd.concat([data.X, own[names].set_axis(data.X.columns, axis=1)], ignore_index=True)
    else:
        X = _stacked(data, test)
    y = None
    if label is None:
        y = pd.concat([as_column(data.y, sizes[0]), as_column(test.y, sizes[1])], ignore_index=True)
    files = [*data.files, *test.files] if data.files and test.files else None
    costs, answers = data.costs, data.answers
    if costs is not None:
        costs = [*as_column(costs, sizes[0], "costs"), *[1] * sizes[1]]
    if answers is not None:
        answers = pd.DataFrame(answers).reset_index(drop=True).reindex(range(sum(sizes)))
    rows = np.arange(sizes[0], sum(sizes))
    return replace(
        data, X=X, y=y, groups=None, test=rows, files=files, costs=costs, answers=answers
    )


def _stacked(data: Data, test: Data) -> Any:
    if sparse.issparse(data.X) and sparse.issparse(test.X):  # a sparse file ends at its last word
        starts = [each.first_index for each in (data, test)]
        parts = [
            (each.X, start - min(starts)) for each, start in zip((data, test), starts, strict=True)
        ]
        width = max(X.shape[1] + shift for X, shift in parts)
        return sparse.vstack([aligned(X, shift, width) for X, shift in parts])
    first, second = as_matrix(data.X), as_matrix(test.X)
    if first.shape[1] != second.shape[1]:
        raise InputError(
            f"--test has {second.shape[1]} features, but the data has {first.shape[1]}."
        )
    return np.vstack([first, second])


def aligned(X: Any, shift: int, width: int) -> Any:
    """A sparse matrix moved ``shift`` columns to the right, and cut or padded to ``width``."""
    X = sparse.coo_array(X)
    inside = (X.col + shift >= 0) & (X.col + shift < width)
    places = X.row[inside], X.col[inside] + shift
    return sparse.csr_array((X.data[inside], places), shape=(X.shape[0], width))
