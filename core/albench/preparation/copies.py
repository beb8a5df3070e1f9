"""Rows that are copies of one another.

A model that is scored on a copy of a row that it learnt from gets the label for free. So copies
become groups, which a protocol keeps on one side of its split. In a table of a few discrete
columns, though, different cases are often equal by chance, and belong on both sides.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse, special

from albench.contracts.arrays import take
from albench.contracts.dataset import Data
from albench.contracts.types import Array, Rows
from albench.errors import InputError
from albench.feedback import note
from albench.numerics import duplicate_groups
from albench.preparation.matrices import UsedColumns, has_mostly_empty_columns

_MANY_COLUMNS = 200
"""Rows that agree in more columns than this are never taken to do so by chance."""
_ALLOWANCE = 5
"""Chance may give this many times the equal pairs that we estimate, since the estimate is rough."""
_UNLIKELY = 0.001
_SAMPLE = 1500


def keep_copies_together(data: Data, times: Sequence[str] = ()) -> Data:
    """The data with its copies joined into groups; the same object if there is nothing to do.

    ``data.X`` is a checked matrix or a typed table, so identifiers are left out already.
    ``times`` names its columns of dates and times.
    """
    copies = _copies_but_for_time(data.X, data.y, times)
    if (copies := find_copies(data.X, data.y) if copies is None else copies) is not None:
        count = len(copies) - len(np.unique(copies))
        rows = "1 row is a copy" if count == 1 else f"{count:,} rows are copies"
        note(f"{rows} of others. Copies stay on one side of a split.")
        groups = copies if data.groups is None else _joined(data.groups, copies)
        data = replace(data, groups=groups, groups_are_copies=np.array_equal(groups, copies))
    if data.test is not None and data.groups is not None:
        _check_test_part(data.groups, data.test)
    return data


def find_copies(X: Any, y: Array) -> Rows | None:
    """A number for each row, which its copies share; None if equal rows, if any, may be chance.

    Equal features make a copy, whether or not the labels agree.
    """
    kinds = _number_equal_rows(X)
    if not (pairs := _equal_pairs(kinds)):
        return None
    expected = _chance_of_equal_rows(X) * len(kinds) * (len(kinds) - 1) / 2
    if special.pdtrc(pairs - 1, _ALLOWANCE * expected) < _UNLIKELY:
        return kinds
    return _repeats_of_the_whole(_numbered(kinds * len(y) + _numbered(y)))


def _copies_but_for_time(X: Any, y: Array, times: Sequence[str]) -> Rows | None:
    """Copies that differ only in when they were made.

    They must agree in their labels too, unlike the rows of one shop's sales, day by day.
    """
    if not 0 < len(times) < X.shape[1]:
        return None
    if (copies := find_copies(X.drop(columns=times), y)) is None:
        return None
    labels = _numbered(y)
    agree = _equal_pairs(_numbered(copies * len(y) + labels)) / _equal_pairs(copies)
    by_chance = _equal_pairs(labels) / (len(y) * (len(y) - 1) / 2)
    return copies if 1 - agree <= 0.1 * (1 - by_chance) else None


def _number_equal_rows(X: Any) -> Rows:
    """A table's rows are told apart by their 64-bit hashes, so that no second table is needed."""
    if isinstance(X, pd.DataFrame):
        for part in (X.iloc[:, :4], X.iloc[:, :10], X):  # a few columns often tell rows apart
            hashes = pd.util.hash_pandas_object(part, index=False)
            if hashes.is_unique:
                break
        return _numbered(hashes.to_numpy())
    narrow = UsedColumns(X).transform(X) if has_mostly_empty_columns(X) else X
    return _numbered(duplicate_groups(narrow))


def _chance_of_equal_rows(X: Any) -> float:
    """An estimate of the chance that two different cases agree in every column.

    Columns depend on one another, so it is higher than the product of each column's chance. Two
    estimates allow for different kinds of dependence, and the higher one counts.
    """
    if X.shape[1] > _MANY_COLUMNS:
        return 0.0
    rows = np.random.default_rng(0).permutation(X.shape[0])[:_SAMPLE]
    sample = take(X, rows)
    sample = pd.DataFrame(sample.toarray() if sparse.issparse(sample) else sample)
    if any(isinstance(dtype, pd.StringDtype) for dtype in sample.dtypes):  # free text
        return 0.0
    if not (levels := _levels(sample)).size:
        return 1.0
    pairs = len(rows) * (len(rows) - 1) / 2
    by_column = np.array([max(_equal_pairs(column), 1) for column in levels.T]) / pairs
    return max(_from_correlations(levels, by_column), _from_near_misses(levels, by_column))


def _levels(table: pd.DataFrame) -> Array:
    """The columns that vary, with their values numbered; those with the most values first.

    Categories are numbered so that nested ones, like city and country, come out correlated.
    """
    table = table[table.nunique(dropna=False).sort_values(ascending=False, kind="stable").index]
    table = table.sort_values(list(table.select_dtypes("category"))[::-1])
    levels = np.column_stack(
        [_numbered(column, in_order=column.dtype.kind in "fiu") for _, column in table.items()]
    )
    return levels[:, levels.any(axis=0)]


def _from_correlations(levels: Array, by_column: Array) -> float:
    """Divide each column's chance by the share of its spread that earlier columns leave open.

    So a column that follows from the others, as in a one-hot code, always agrees when they do.
    """
    correlations = np.atleast_2d(np.corrcoef(levels.T)) + 1e-9 * np.eye(len(by_column))
    left_open = np.diag(np.linalg.cholesky(correlations))
    return float(np.minimum(by_column / left_open, 1).prod())


def _from_near_misses(levels: Array, by_column: Array) -> float:
    """Extrapolate from the pairs of rows that differ in two columns, and in one, to none.

    Copying rows does not change the shares of those pairs, while columns that go together, like
    the items of a questionnaire, raise them.
    """
    from scipy.spatial.distance import pdist

    differing = np.rint(pdist(levels, "hamming") * len(by_column))
    one, two = np.mean(differing == 1), np.mean(differing == 2)
    # For independent columns, one / none is the sum of these odds, and two / none is the sum of
    # their products in pairs.
    odds = (1 - by_column) / by_column
    return float(one**2 / two * (1 - odds @ odds / odds.sum() ** 2) / 2) if two else 0.0


def _repeats_of_the_whole(kinds: Rows) -> Rows | None:
    """The copies in a table that holds each of its cases k times, as when a file is added twice.

    However few its columns, such a table shows in that k divides the count of every kind of row.
    """
    counts = np.bincount(kinds)
    times = int(np.gcd.reduce(counts))
    if len(counts) * np.log(times) < -np.log(_UNLIKELY):
        return None
    case = pd.Series(kinds).groupby(kinds).cumcount().to_numpy() % (counts // times)[kinds]
    return _numbered(kinds * len(kinds) + case)


def _joined(groups: Rows, copies: Rows) -> Rows:
    """Groups that hold copies of one row become one group."""
    size = len(groups)
    links = (np.ones(size), (_numbered(groups), size + copies))
    _, parts = sparse.csgraph.connected_components(
        sparse.coo_array(links, shape=(2 * size, 2 * size))
    )
    return _numbered(parts[size + copies])


def _check_test_part(groups: Rows, test: Rows) -> None:
    pool = np.delete(groups, test)
    shared = np.isin(pool, groups[test]).sum()
    if shared == len(pool):
        raise InputError(
            "every row is in the test set too, as a copy or by its group, so none is left to "
            "choose from. Give --test other rows, or leave it out to hold out a share."
        )
    if shared:
        note(
            f"Left out of the pool: {shared:,} of {len(pool):,} rows, which are in the test set "
            "too, as copies or by their group."
        )


def _numbered(values: Any, in_order: bool = False) -> Rows:
    """Equal values get equal numbers, from 0."""
    return np.asarray(pd.factorize(values, sort=in_order, use_na_sentinel=False)[0])


def _equal_pairs(numbers: Rows) -> int:
    counts = np.bincount(numbers)
    return int(counts @ (counts - 1)) // 2
