"""Typed columns become one matrix. All that is learnt is learnt from the pool."""

from typing import Any

import numpy as np

from albench import numerics as nx
from albench.contracts.types import Array
from albench.preparation.components import COMPONENTS, TextComponents
from albench.preparation.limits import require_room
from albench.preparation.vectors import outside_vectors, vector_spans

MAX_CATEGORIES = 50
_MEDIAN_ROWS = 20_000


def number_columns(table: Any) -> Any:
    return table.select_dtypes("floating")


def text_columns(table: Any) -> Any:
    """In a typed table, whatever is neither a number nor a category is free text."""
    return table.select_dtypes(exclude=["floating", "category"])


def numbers_outside_vectors(table: Any) -> Array:
    """The numbers that are no part of a vector, with their gaps filled."""
    numbers = number_columns(table)
    return _Numbers().fit_transform(numbers)[:, outside_vectors(numbers.columns)]


class TableEncoder:
    """Numbers first, then categories, then texts."""

    spans: list[tuple[slice, float]]
    """Features that came from one column, and the total variance that scaling gives them.

    A category weighs as much as one number. A text weighs as much as all else, or as ten numbers.
    """
    plain: Array
    """The features that came from numbers that are no part of a vector."""

    def fit_transform(self, pool: Any) -> Array:
        numbers, categories = number_columns(pool), pool.select_dtypes("category")
        texts = text_columns(pool)
        width = numbers.shape[1] + COMPONENTS * texts.shape[1]
        width += sum(min(MAX_CATEGORIES, len(dtype.categories)) for dtype in categories.dtypes)
        require_room((len(pool), width), "This table as features")

        self._names, self._numbers = numbers.columns, _Numbers()
        self._others: dict[Any, _Category | TextComponents] = {
            name: _Category() for name in categories
        }
        self._others |= {name: TextComponents() for name in texts}
        blocks = [self._numbers.fit_transform(numbers)]
        self.spans = [(span, span.stop - span.start) for span in vector_spans(self._names)]
        self.plain = outside_vectors(self._names)
        text_weight, start = max(10, pool.shape[1] - texts.shape[1]), numbers.shape[1]
        for name, encoder in self._others.items():
            blocks.append(encoder.fit_transform(pool[name]))
            stop = start + blocks[-1].shape[1]
            self.spans.append((slice(start, stop), text_weight if name in texts else 1))
            start = stop
        return _side_by_side(blocks)

    def transform(self, rows: Any) -> Array:
        blocks = [self._numbers.transform(rows[self._names])]
        blocks += [encoder.transform(rows[name]) for name, encoder in self._others.items()]
        return _side_by_side(blocks)


def _side_by_side(blocks: list[Array]) -> Array:
    return np.hstack(blocks) if len(blocks) > 1 else blocks[0]


class _Numbers:
    """A gap becomes the median of its column."""

    def fit_transform(self, pool: Any) -> Array:
        values = _row_major(pool)
        gappy = np.isnan(values.sum(axis=0))
        # New rows may have gaps where the pool has none. A sample's median will do for those.
        self._medians = _medians(values[:: 1 + len(values) // _MEDIAN_ROWS])
        if gappy.any():
            self._medians[gappy] = _medians(values[:, gappy])
            np.copyto(values, self._medians, where=np.isnan(values))
        return values

    def transform(self, rows: Any) -> Array:
        values = _row_major(rows)
        np.copyto(values, self._medians, where=np.isnan(values))
        return values


def _row_major(frame: Any) -> Array:
    """A new C-ordered array. Copying by blocks keeps the transposition within the CPU's cache."""
    source, values = frame.to_numpy(dtype=float), np.empty(frame.shape)
    for part in nx.blocks(len(values), 64 * max(1, values.shape[1])):
        values[part] = source[part]
    return values


def _medians(values: Array) -> Array:
    """Of each column without its gaps, or 0. Unlike ``np.nanmedian``, with no loop over columns."""
    ordered = np.sort(values, axis=0)  # gaps go last
    filled, columns = (~np.isnan(values)).sum(axis=0), np.arange(values.shape[1])
    middle = (ordered[(filled - 1) // 2, columns] + ordered[filled // 2, columns]) / 2
    return np.asarray(np.nan_to_num(middle))


class _Category:
    """One-hot. A blank is a category. The rarest share a feature, which new ones get too."""

    def fit_transform(self, pool: Any) -> Array:
        self._categories = pool.cat.categories
        counts = np.bincount(self._codes(pool), minlength=len(self._categories) + 2)
        own = np.flatnonzero(counts)
        crowded = len(own) >= MAX_CATEGORIES
        if crowded:
            own = np.sort(np.argsort(counts, kind="stable")[1 - MAX_CATEGORIES :])
        self._width = len(own) + crowded
        self._features = np.full(len(counts), len(own))
        self._features[own] = np.arange(len(own))
        return self.transform(pool)

    def _codes(self, column: Any) -> Array:
        """0 for a blank, then the pool's categories, then one code for all others."""
        known = self._categories.get_indexer(column.cat.categories)
        known = np.where(known < 0, len(self._categories), known)
        return np.asarray(np.append(known + 1, 0)[column.cat.codes.to_numpy()])

    def transform(self, column: Any) -> Array:
        features = self._features[self._codes(column)]
        return np.asarray(features[:, None] == np.arange(self._width), dtype=float)
