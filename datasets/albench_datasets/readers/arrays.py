"""Files of bare arrays."""

import io
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from albench import Data, InputError, Reader, import_extra, require_room
from albench_datasets.readers.files import (
    plain_or_packed,
    read_bytes,
    require_zip_size,
    starts_like,
)

_FEATURES = ("x", "fea", "data", "features", "embeddings")
_LABELS = ("y", "gnd", "labels", "label", "target")
_LIBSVM_LINE = (
    rb"(?i)(\s*+#.*\n)*+\s*[+-]?[\d.e+-]+([ \t]+(qid|\d+):[\d.e+-]+)+[ \t]*([\r\n#]|\S*\Z)"
)
_MAX_COLUMNS = 2**24
"""A sparse matrix may have more columns only if it has as many values."""
_TOO_WIDE = (
    f"it has an index above {_MAX_COLUMNS:,}, which is the limit. Number its columns from 1."
)


class NumPy(Reader):
    """.npy with the features, or .npz with X and y, or a sparse matrix that SciPy saved."""

    suffixes = (".npy", ".npz")

    def read(self, path: Path, part: str | None) -> Data:
        require_zip_size(path)
        try:
            content = np.load(path, mmap_mode="r", allow_pickle=False)
            if isinstance(content, np.ndarray):
                return Data(content)
            with content:
                if "format" in content and "shape" in content:
                    return Data(_checked_width(sparse.load_npz(path)))
                return _features_and_labels(content, part)
        except ValueError as error:
            if not re.search("pickle|objects", str(error)):
                raise
            raise InputError(
                "it is no plain array: it is damaged, or holds pickled objects, which are never "
                "loaded. Save numbers, and text with astype(str)."
            ) from error


class Matlab(Reader):
    """MATLAB files of any version, with X and Y, or fea and gnd."""

    suffixes = (".mat",)

    def read(self, path: Path, part: str | None) -> Data:
        from scipy.io import matlab

        if matlab.matfile_version(path)[0] < 2:
            for _, shape, kind in matlab.whosmat(path):  # read before anything is unpacked
                require_room(() if kind == "sparse" else shape, "A variable")
            variables = matlab.loadmat(path, spmatrix=False)
            return _features_and_labels({k: v for k, v in variables.items() if k[0] != "_"}, part)
        with import_extra("h5py", "formats", "A MATLAB v7.3 file").File(path) as file:
            variables = {name: _from_hdf5(item) for name, item in file.items() if name[0] != "#"}
        return _features_and_labels(variables, part)


class LibSVM(Reader):
    """LIBSVM and SVMlight text, whatever the file's ending. A qid is a group."""

    suffixes = plain_or_packed(".libsvm", ".svm", ".svmlight")

    def accepts(self, path: Path) -> bool:
        return super().accepts(path) or starts_like(path, _LIBSVM_LINE)

    def read(self, path: Path, part: str | None) -> Data:
        from sklearn.datasets import load_svmlight_file

        try:
            X, y, qid = load_svmlight_file(
                io.BytesIO(read_bytes(path)), zero_based=True, query_id=True
            )
        except OverflowError as error:
            raise InputError(_TOO_WIDE) from error
        first = int(_checked_width(X).nnz > 0 and X.indices.min() > 0)
        return Data(X[:, first:], y, groups=qid if len(qid) else None, first_index=first)


def _checked_width(X: Any) -> Any:
    if X.shape[1] > max(_MAX_COLUMNS + 1, X.nnz):
        raise InputError(_TOO_WIDE)
    return X


def _from_hdf5(item: Any) -> Any:
    """A v7.3 variable. HDF5 has its axes reversed, and its text as code points."""
    if "MATLAB_sparse" in item.attrs:
        shape = int(item.attrs["MATLAB_sparse"]), len(item["jc"]) - 1
        return sparse.csc_array((item["data"][()], item["ir"][()], item["jc"][()]), shape)
    if not hasattr(item, "shape"):
        return np.empty(0)
    require_room(item.shape, "A variable")
    values, kind = item[()].T, item.attrs.get("MATLAB_class")
    if kind == b"cell":
        return np.array([np.ravel(_from_hdf5(item.file[cell]))[0] for cell in values.ravel()])
    return (
        np.array(["".join(map(chr, row)).strip("\0") for row in values])
        if kind == b"char"
        else values
    )


def _features_and_labels(variables: Mapping[str, Any], part: str | None) -> Data:
    by_key = {name.lower(): name for name in variables}
    label = next((by_key[key] for key in _LABELS if key in by_key), None)
    others = [name for name in variables if name != label]
    named = [by_key[key] for key in ([part.lower()] if part else _FEATURES) if key in by_key]
    if not named and (part or len(others) != 1):
        raise InputError(
            f"name the array of features with --sheet. It holds: {', '.join(variables)}."
        )
    X = variables[(named or others)[0]]
    if label is None:
        return Data(X)
    y = np.ravel(variables[label])
    if y.dtype == object:  # a MATLAB cell array
        y = np.array([np.ravel(cell)[0] if np.size(cell) else None for cell in y])
    if X.ndim == 2 and X.shape[0] != len(y) == X.shape[1]:  # one sample a column
        X = X.T
    return Data(X, y)
