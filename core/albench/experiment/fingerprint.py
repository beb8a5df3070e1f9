"""Digests of data, parameters and code, so that an edit is never served stale numbers."""

import copyreg
import hashlib
import inspect
import platform
import sys
from collections.abc import Iterator
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

import joblib
import numpy as np
from scipy import sparse

from albench.contracts.dataset import Data
from albench.experiment.code_digest import (
    LIBRARIES,
    CodeDigests,
    Unfingerprintable,
    digest,
    package_digest,
    path_digest,
)

__all__ = [
    "Fingerprints",
    "Unfingerprintable",
    "core_digest",
    "data_digest",
    "digest",
    "versions",
]


@cache
def versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {
        name: metadata.version(name) for name in LIBRARIES.values()
    }


@cache
def core_digest() -> str:
    """The core's code as this process loaded it, and the numeric libraries' versions."""
    return digest(versions(), package_digest(Path(__file__).parents[1]))


def data_digest(data: Data, rows: object) -> str:
    """The content of a data set, whatever file, layout or machine it came from."""
    total = hashlib.sha256(repr((data.task, data.kind, data.X.shape)).encode())
    if sparse.issparse(data.X):
        arrays = [data.X.data, data.X.indices, data.X.indptr]
    elif hasattr(data.X, "iloc"):
        from pandas.util import hash_pandas_object

        # Each version of pandas has its own name for the type of text.
        types = ["str" if "str" in str(each) else str(each) for each in data.X.dtypes]
        total.update(repr(types).encode())
        arrays = [hash_pandas_object(data.X, index=False)]
    else:
        arrays = [data.X]
    for array in (*arrays, data.y, data.groups, data.test, rows):
        total.update(b"-" if array is None else np.ascontiguousarray(array).data)
    for name, array in {"costs": data.costs, "answers": data.answers}.items():
        if array is not None:
            total.update(f"{name}{np.shape(array)}".encode())
            total.update(np.ascontiguousarray(array, dtype=float).data)
    return total.hexdigest()


class Fingerprints:
    """Fingerprints of plugins. Each source file is read once in this object's life."""

    def __init__(self) -> None:
        self._code = CodeDigests()

    def of(self, value: Any) -> object:
        """A description that changes with all that the value holds, and with its code."""
        kind = type(value)
        if value is None or kind in (str, int, float, bool, complex):
            return repr(value)
        if kind in (bytes, bytearray) or (kind is np.ndarray and not value.dtype.hasobject):
            return joblib.hash(value)
        if kind in (list, tuple):
            return kind.__name__, [self.of(item) for item in value]
        if kind in (set, frozenset):
            return kind.__name__, sorted(digest(self.of(item)) for item in value)
        if kind is dict:
            return kind.__name__, self.of(list(value.items()))
        if isinstance(value, Path):
            return str(value), path_digest(value)
        if inspect.isclass(value) or inspect.isfunction(value):
            return self._of_definition(value, value.__qualname__)
        recipe = _copying_recipe(value)
        return self._of_definition(value, recipe) if isinstance(recipe, str) else self.of(recipe)

    def _of_definition(self, value: Any, name: str) -> object:
        """A class or function, which its module's code describes in full."""
        module = getattr(value, "__module__", None) or type(value).__module__
        by_name: object = sys.modules.get(module)
        for part in name.split("."):
            by_name = getattr(by_name, part, None)
        if by_name is not value:  # a lambda or a closure, whose variables are unseen; or replaced
            raise Unfingerprintable
        return name, self._code.of(module), self.of(_default_paths(value))


def _copying_recipe(value: Any) -> Any:
    """How pickle would rebuild the value, or its name. A cell's copy holds this and no more."""
    try:
        reducer = copyreg.dispatch_table.get(type(value))
        recipe = reducer(value) if reducer else value.__reduce_ex__(4)
    except Exception as error:
        raise Unfingerprintable from error
    if isinstance(recipe, str):
        return recipe
    return [list(part) if isinstance(part, Iterator) else part for part in recipe]


def _default_paths(function: object) -> list[Path]:
    if not inspect.isfunction(function):
        return []
    defaults = (each.default for each in inspect.signature(function).parameters.values())
    return [default for default in defaults if isinstance(default, Path)]
