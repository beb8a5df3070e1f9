"""The one route from unprepared rows to the matrix that selectors and models see."""

from typing import Any

import numpy as np
from scipy import sparse

from albench.contracts.evaluator import TERMS_LENGTH
from albench.contracts.types import Kind, Matrix, Scale
from albench.errors import InputError
from albench.feedback import busy
from albench.preparation.encoding import TableEncoder, text_columns
from albench.preparation.matrices import UsedColumns, has_mostly_empty_columns
from albench.preparation.scaling import Scaler, Span, resolve_scale
from albench.preparation.terms import Terms

_MOST_CHARACTERS = 30_000_000
"""A pool with more text than this goes without character n-grams, which take 40 bytes a letter."""


class Preparation:
    """Learns encoding and scaling from the pool alone, and applies them to any rows.

    Rows are checked matrices or typed tables. Every result is a new object, safe to freeze.
    """

    def __init__(self, kind: Kind | None, scale: Scale) -> None:
        self.kind, self.scale = kind, scale

    @busy("Preparing the features")
    def fit_transform(self, pool: Any) -> Matrix:
        self._encoder: TableEncoder | UsedColumns | None = None
        self._terms: Terms | None = None
        self._width = pool.shape[1]
        spans: list[Span] = []
        if hasattr(pool, "iloc"):
            texts = text_columns(pool)
            self._terms = Terms(texts) if texts.shape[1] else None
            self._encoder = TableEncoder()
            X = self._encoder.fit_transform(pool)
            spans, numbers = [*self._encoder.spans], self._encoder.plain
        else:
            self._encoder = UsedColumns(pool) if has_mostly_empty_columns(pool) else None
            X = self._encoder.transform(pool) if self._encoder else pool
            numbers = np.arange(X.shape[1])
        self._sparse = sparse.issparse(X)
        scale = resolve_scale(self.scale, pool, self.kind)
        if scale == "global" and len(numbers):
            spans.append((numbers, len(numbers)))
        self._scaler = None if scale == "none" else Scaler.fit(X, spans)
        return self._scaled(X)

    def transform(self, rows: Any) -> Matrix:
        if not isinstance(self._encoder, TableEncoder) and rows.shape[1] != self._width:
            raise InputError(
                f"These rows have {rows.shape[1]:,} features, but the pool has {self._width:,}."
            )
        X: Matrix = self._encoder.transform(rows) if self._encoder else rows
        if sparse.issparse(X) != self._sparse:  # only dense rows are centred: follow the pool
            X = sparse.csr_array(X) if self._sparse else X.toarray()
        return self._scaled(X)

    def terms(self, rows: Any, characters: bool = False) -> Matrix | None:
        """Sparse TF-IDF of the words and word pairs in all free-text columns, if there are any.

        ``characters`` adds a block of character 3- to 5-grams. Rows have unit length, unless they
        hold no term of the pool's.
        """
        weights = self._terms.weights(rows, characters) if self._terms else None
        return weights if weights is not None and weights.shape[1] else None

    def with_terms(self, rows: Any, features: Matrix) -> Matrix | None:
        """These rows' ``features`` and then their terms, in one CSR array; None without terms."""
        characters = self._terms is not None and self._terms.length <= _MOST_CHARACTERS
        if (terms := self.terms(rows, characters)) is None:
            return None
        wide = sparse.hstack([sparse.csr_array(features), TERMS_LENGTH * terms], format="csr")
        wide.indices, wide.indptr = sparse.safely_cast_index_arrays(wide)  # for SVMs
        return wide

    def model_input(self, rows: Any, uses_terms: bool) -> Matrix:
        """Rows as the model of an evaluator with this trait takes them."""
        features = self.transform(rows)
        wide = self.with_terms(rows, features) if uses_terms else None
        return features if wide is None else wide

    def _scaled(self, X: Matrix) -> Matrix:
        is_new = self._encoder is not None
        if self._scaler:
            return self._scaler.transform(X, in_place=is_new)
        return X if is_new else X.copy()
