"""From a path or an object in memory to checked features and raw labels."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from albench.contracts.dataset import Data
from albench.errors import InputError, describe
from albench.preparation import cells
from albench.preparation.embedding import embed_images, embed_text_columns
from albench.preparation.labels import as_column
from albench.preparation.matrices import as_matrix
from albench.preparation.options import ReadOptions
from albench.preparation.tables import find_column, read_table
from albench.registry.catalog import OWN_DISTRIBUTION, Registry


def read_file(registry: Registry, path: Path, part: str | None = None) -> Data:
    """A plugin's reader goes before the built-in ones."""
    if not path.exists():
        raise InputError(f"There is no file or folder '{path}'.")
    if path.is_file() and path.stat().st_size == 0:
        raise InputError(f"{path} is empty.")
    entries = sorted(
        registry.entries["readers"].values(), key=lambda e: e.origin == OWN_DISTRIBUTION
    )
    with blaming(path):
        for entry in entries:
            try:
                if (reader := entry.plugin()).accepts(path):
                    return as_data(reader.read(path, part))
            except InputError:
                raise
            except Exception as error:
                reason = describe(error)[:200]
                raise InputError(
                    f"cannot be read as {entry.name}; is it damaged? ({reason})"
                ) from error
        raise InputError("no reader knows this kind of file. See 'albench list readers'.")


@contextmanager
def blaming(name: object) -> Iterator[None]:
    """Start each input error with the name of the data that it is about."""
    try:
        yield
    except InputError as error:
        if name is None:
            raise
        raise InputError(f"{name}: {error}") from error


def is_path(given: object) -> bool:
    return isinstance(given, str | os.PathLike)


def as_data(given: Any) -> Data:
    """``Data`` from itself, an (X, y) pair or a bare X. A table's columns get distinct names."""
    is_pair = isinstance(given, tuple) and len(given) == 2
    data = given if isinstance(given, Data) else Data(*given) if is_pair else Data(given)
    X = data.X.to_frame() if isinstance(data.X, pd.Series) else data.X
    if not isinstance(X, pd.DataFrame) and hasattr(X, "to_pandas"):  # Polars or Arrow
        X = X.to_pandas()
    if not isinstance(X, pd.DataFrame):
        return data
    if X.empty:
        raise InputError("the table has no rows of data.")
    names = pd.Series(list(map(str, X.columns)))
    copies = names.groupby(names).cumcount()
    X = X.set_axis(names.where(copies == 0, names + " (" + (copies + 1).astype(str) + ")"), axis=1)
    return replace(data, X=X.reset_index(drop=True), kind=data.kind if given is data else "table")


def with_test_part(data: Data, test: Data, label: Any) -> Data:
    """Append a fixed test set, so that its columns are read just as the pool's are."""
    if isinstance(data.X, pd.DataFrame) != isinstance(test.X, pd.DataFrame):
        raise InputError("--test must have the same format as the data.")
    if isinstance(data.X, pd.DataFrame):
        matched = {name: test.X[find_column(test.X, name, "test")] for name in data.X.columns}
        X = pd.concat([data.X, pd.DataFrame(matched)], ignore_index=True)
        sizes = len(data.X), len(test.X)
    else:
        X, sizes = _stacked(data.X, test.X)
    y = None
    if label is None:
        y = pd.concat([as_column(data.y, sizes[0]), as_column(test.y, sizes[1])], ignore_index=True)
    files = [*data.files, *test.files] if data.files and test.files else None
    return replace(data, X=X, y=y, groups=None, test=np.arange(sizes[0], sum(sizes)), files=files)


def _stacked(first: Any, second: Any) -> tuple[Any, tuple[int, int]]:
    if sparse.issparse(first) and sparse.issparse(second):  # a sparse file ends at its last word
        width = max(first.shape[1], second.shape[1])
        parts = [sparse.csr_array(each, copy=True) for each in (first, second)]
        for part in parts:
            part.resize((part.shape[0], width))
        return sparse.vstack(parts), (first.shape[0], second.shape[0])
    first, second = as_matrix(first), as_matrix(second)
    if first.shape[1] != second.shape[1]:
        raise InputError(
            f"--test has {second.shape[1]} features, but the data has {first.shape[1]}."
        )
    return np.vstack([first, second]), (len(first), len(second))


def understand(data: Data, label: Any, options: ReadOptions) -> tuple[Data, str | None]:
    """Data whose X is a checked matrix or a typed table, and whose y is a Series as given.

    ``label`` is a table's label column, if it has one. Also returns the table's decimal mark.
    """
    y, groups = data.y, data.groups
    decimal: str | None = options.decimal
    if isinstance(data.X, pd.DataFrame):
        table = read_table(data.X, label, options, labelled=label is not None or y is not None)
        X, decimal = table.features, table.decimal
        X = embed_text_columns(X, options.embed) if options.embed else X
        y = data.X[label] if y is None and label is not None else y
        groups = groups if table.groups is None else table.groups
    elif named := [
        key for key in ("label", "id", "drop", "keep", "group") if getattr(options, key)
    ]:
        raise InputError(f"--{named[0]} names a column, but this data has no named columns.")
    elif options.embed and not data.files:
        raise InputError("--embed needs a column of free text or a folder of images.")
    else:
        X = (
            embed_images(data.files, options.embed)
            if data.files and options.embed
            else as_matrix(data.X)
        )
    if groups is not None:
        groups = _group_numbers(as_column(groups, X.shape[0]))
    return replace(data, X=X, y=as_column(y, X.shape[0]), groups=groups), decimal


def _group_numbers(column: Any) -> Any:
    """A row without a group is a group of its own."""
    text = cells.folded(column)
    numbers = pd.factorize(text.where(text != ""))[0]
    return np.where(numbers < 0, len(numbers) + np.arange(len(numbers)), numbers)
