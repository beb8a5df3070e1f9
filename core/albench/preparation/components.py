"""A column of free text as a few dense features: latent semantic analysis of parts of words.

A word is the sum of itself and its character n-grams, so that "cancel", "cancelled" and "cancle"
are alike. A text is the sum of its words. The table of texts by parts is the product of those
two small tables, and is never formed.
"""

from typing import Any

import numpy as np
from scipy import sparse

from albench import numerics as nx
from albench.contracts.types import Array, Matrix
from albench.preparation import terms

COMPONENTS = 150
_SPARE = 10
"""A randomised SVD finds the leading components better if it looks for a few more."""
_WHOLE_WORD = 2.0
"""A whole word weighs so many times as much as an n-gram that is equally rare."""
_MOST_PARTS = 100_000
_FIT_ROWS = 50_000


class TextComponents:
    """Rows come out with unit length, or as zeros if they hold no part that the pool repeats."""

    def fit_transform(self, pool: Any) -> Array:
        counts, words = _counted(pool.iloc[:: 1 + len(pool) // _FIT_ROWS])
        grams = terms.grams(words)
        self._words, self._grams = words, grams.items
        parts = self._parts(words, grams)
        # The texts of a part's words add up to about as many as hold the part.
        texts = np.minimum(parts.T @ terms.texts_with(counts), counts.shape[0])
        self._kept = np.argsort(-texts, kind="stable")[: min((texts > 1).sum(), _MOST_PARTS)]
        rarity = terms.rarity(texts[self._kept], counts.shape[0])
        self._weights = np.where(self._kept < len(words), _WHOLE_WORD, 1) * rarity
        parts = self._weighted(parts)
        scaled = _scaled(counts, parts)
        self._axes = _leading_axes(scaled, parts)
        self._centre = scaled.mean(axis=0) @ parts @ self._axes
        is_whole = counts.shape[0] == len(pool)
        return self._project(scaled, parts) if is_whole else self.transform(pool)

    def transform(self, column: Any) -> Array:
        features = np.empty((len(column), len(self._centre)))
        for start in range(0, len(column), _FIT_ROWS):
            counts, words = _counted(column.iloc[start : start + _FIT_ROWS])
            parts = self._weighted(self._parts(words, terms.grams(words)))
            features[start : start + _FIT_ROWS] = self._project(_scaled(counts, parts), parts)
        return features

    def _parts(self, words: Any, grams: terms.Occurrences) -> Matrix:
        """Shape (these words, the pool's words and n-grams)."""
        whole = terms.Occurrences.of_each(words).counts(self._words)
        return sparse.hstack([whole, grams.counts(self._grams)], format="csr")

    def _weighted(self, parts: Matrix) -> Matrix:
        return sparse.csr_array(parts[:, self._kept] * self._weights, dtype=np.float32)

    def _project(self, counts: Matrix, parts: Matrix) -> Array:
        features = _times(counts, parts, self._axes).astype(float)
        features[features.any(axis=1)] -= self._centre
        return np.asarray(nx.unit_rows(features))


def _counted(column: Any) -> tuple[Matrix, Any]:
    """How often each text holds each word, and the words. They are sorted, unlike the rows."""
    found = terms.words(terms.chunks(column))
    words = found.items.sort_values()
    return found.counts(words), words


def _scaled(counts: Matrix, parts: Matrix) -> Matrix:
    """``1 + log count``, scaled so that each text's parts have about unit length."""
    weights = counts.copy()
    weights.data = 1 + np.log(weights.data)
    lengths = np.sqrt(weights**2 @ nx.squared_norms(parts))
    return sparse.csr_array(weights / np.maximum(lengths, 1e-9)[:, None], dtype=np.float32)


def _leading_axes(counts: Matrix, parts: Matrix) -> Array:
    """The principal axes of ``counts @ parts``, by a randomised SVD with one power step.

    Each is multiplied by the root of its singular value: broad topics matter most to few labels.
    """
    by_word, by_part = counts.T.tocsr(), parts.T.tocsr()

    def back(scores: Array) -> Array:
        return _times(by_part, by_word, scores - scores.mean(axis=0))

    start = np.random.default_rng(0).standard_normal((parts.shape[0], COMPONENTS + _SPARE), "f")
    scores = _times(counts, parts, back(counts @ start))
    axes = back(_orthogonal(scores - scores.mean(axis=0), -0.5, COMPONENTS + _SPARE))
    axes = _orthogonal(axes, -0.25, COMPONENTS)
    return axes if axes.shape[1] else np.zeros((len(axes), 1), np.float32)


def _orthogonal(A: Array, power: float, count: int) -> Array:
    """A's leading principal columns, each times this power of its squared length."""
    double = A.astype(float)
    squares, turn = np.linalg.eigh(nx.product(double.T, double))
    kept = np.flatnonzero(squares > 1e-10 * squares.max(initial=1))[::-1][:count]
    turn = turn[:, kept] * squares[kept] ** power * np.sign(turn[:, kept].sum(axis=0))
    return nx.product(A, turn.astype(np.float32))


def _times(first: Matrix, second: Matrix, dense: Array) -> Array:
    """``first @ second @ dense``, a few columns at a time."""
    strips = [dense[:, start : start + 40] for start in range(0, dense.shape[1], 40)]
    return np.hstack(nx.in_parallel(lambda strip: first @ (second @ strip), strips or [dense]))
