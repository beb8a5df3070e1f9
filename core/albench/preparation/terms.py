"""Free text as sparse TF-IDF weights of words, word pairs and character n-grams.

Python code runs once for each distinct word. All work on the running text is done on arrays.
"""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from albench.contracts.types import Array, Matrix

_UNSPACED = r"\u0e00-\u0e7f\u3040-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]{{2,}}")
"""Two letters or digits and more. In Thai, Chinese and Japanese, each character is a word."""
_GRAM_LENGTHS = (3, 4, 5)
_MAX_SHARE = 0.95
"""A term in a larger share of the texts tells them apart no better than chance."""


@dataclass(frozen=True, eq=False)
class Occurrences:
    """Which item stands in which text, in reading order."""

    items: Any
    """The distinct items, as a pandas Index."""
    codes: Array
    """For each occurrence, the item's position in ``items``."""
    rows: Array
    """For each occurrence, its text."""
    texts: int

    @classmethod
    def of_each(cls, items: Any) -> "Occurrences":
        """Each item as a text of its own."""
        each = np.arange(len(items))
        return cls(items, each, each, len(items))

    def split(self, parts: list[list[str]]) -> "Occurrences":
        """With each item replaced by its parts."""
        lists = pa.array(parts, pa.large_list(pa.large_string()))
        flat = lists.flatten().dictionary_encode()
        coded = pa.LargeListArray.from_arrays(lists.offsets, flat.indices).take(self.codes)
        rows = self.rows[pc.list_parent_indices(coded).to_numpy()]
        return Occurrences(_index(flat.dictionary), coded.flatten().to_numpy(), rows, self.texts)

    def counts(self, vocabulary: Any) -> Matrix:
        """Shape (texts, vocabulary). Other items are left out."""
        columns = vocabulary.get_indexer(self.items)[self.codes]
        known = columns >= 0
        starts = np.searchsorted(self.rows[known], np.arange(self.texts + 1))
        shape = (self.texts, len(vocabulary))
        counts = sparse.csr_array((np.ones(starts[-1]), columns[known], starts), shape=shape)
        counts.sum_duplicates()
        return counts


def _index(strings: Any) -> Any:
    return pd.Index(strings.to_pylist(), dtype=object)


def chunks(texts: Any) -> Occurrences:
    """What stands between spaces, in lower case and without accents."""
    strings = pa.array(texts.to_numpy(dtype=object), pa.large_string(), from_pandas=True)
    lists = pc.utf8_split_whitespace(strings)
    flat = lists.flatten().dictionary_encode()
    rows = pc.list_parent_indices(lists).to_numpy()
    raw = Occurrences(_index(flat.dictionary), flat.indices.to_numpy(), rows, len(texts))
    return raw.split([_folded(chunk).split() for chunk in raw.items])


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    parts = unicodedata.normalize("NFKD", text.lower())
    return "".join(each for each in parts if not unicodedata.combining(each))


def words(found: Occurrences) -> Occurrences:
    """The words in the chunks, without punctuation."""
    return found.split([_WORD.findall(chunk) for chunk in found.items])


def _pairs(found: Occurrences, vocabulary: Any) -> Occurrences:
    """Neighbouring words of the vocabulary, each pair named by one number."""
    columns = vocabulary.get_indexer(found.items)[found.codes].astype(np.int64)
    first, second = columns[:-1], columns[1:]
    paired = (found.rows[:-1] == found.rows[1:]) & (first >= 0) & (second >= 0)
    codes, pairs = pd.factorize((first * len(vocabulary) + second)[paired])
    return Occurrences(pd.Index(pairs), codes, found.rows[1:][paired], found.texts)


def grams(items: Any) -> Occurrences:
    """The character n-grams of each word or chunk, with a space at either end of it."""
    padded = [f" {item} " for item in items]
    return Occurrences.of_each(items).split(
        [
            [text[k : k + n] for n in _GRAM_LENGTHS for k in range(len(text) - n + 1)]
            for text in padded
        ]
    )


def texts_with(counts: Matrix) -> Array:
    """For each term, the number of texts that hold it."""
    return np.bincount(counts.indices, minlength=counts.shape[1])


def rarity(texts: Array, total: int) -> Array:
    """The inverse document frequency of terms that stand in so many of all texts."""
    return np.asarray(np.log((1 + total) / (1 + texts)) + 1)


def _tf_idf(counts: Matrix, idf: Array) -> Matrix:
    """``(1 + log count) * idf``, in rows of unit length. Terms of weight 0 are not stored."""
    values = (1 + np.log(counts.data)) * idf[counts.indices]
    weights = sparse.csr_array((values, counts.indices.copy(), counts.indptr.copy()), counts.shape)
    weights.eliminate_zeros()
    return _unit_length(weights)


def _unit_length(weights: Matrix) -> Matrix:
    squares = sparse.csr_array((weights.data**2, weights.indices, weights.indptr), weights.shape)
    weights.data /= np.repeat(np.sqrt(squares.sum(axis=1)), np.diff(weights.indptr))
    return weights


class _WordsAndPairs:
    def __init__(self, pool: Occurrences) -> None:
        found = words(pool)
        pairs = _pairs(found, found.items)
        self.words, self.pairs = found.items, pairs.items
        counts = self._counts(found, pairs)
        self.idf = _idf_without_common(counts)
        self.pool = _tf_idf(counts, self.idf)

    def _counts(self, found: Occurrences, pairs: Occurrences) -> Matrix:
        return sparse.hstack([found.counts(self.words), pairs.counts(self.pairs)], format="csr")

    def weights(self, texts: Occurrences) -> Matrix:
        found = words(texts)
        return _tf_idf(self._counts(found, _pairs(found, self.words)), self.idf)


class _CharacterGrams:
    def __init__(self, pool: Occurrences) -> None:
        found = grams(pool.items)
        self.grams = found.items
        counts = self._counts(pool, found)
        self.idf = _idf_without_common(counts)
        self.pool = _tf_idf(counts, self.idf)

    def _counts(self, texts: Occurrences, found: Occurrences) -> Matrix:
        by_chunk = texts.counts(texts.items) @ found.counts(self.grams)
        return by_chunk.tocsc().tocsr()  # the quickest way to sort each row's terms

    def weights(self, texts: Occurrences) -> Matrix:
        return _tf_idf(self._counts(texts, grams(texts.items)), self.idf)


def _idf_without_common(counts: Matrix) -> Array:
    texts, total = texts_with(counts), counts.shape[0]
    return np.where(texts > _MAX_SHARE * total, 0, rarity(texts, total))


class Terms:
    """The terms of a pool's text columns. Each vocabulary is learnt when it is first needed."""

    def __init__(self, pool: Any) -> None:
        self._pool = pool

    @cached_property
    def length(self) -> int:
        """The number of characters in the pool."""
        return int(_joined(self._pool).str.len().sum())

    @cached_property
    def _chunks(self) -> Occurrences:
        return chunks(_joined(self._pool))

    @cached_property
    def _words(self) -> _WordsAndPairs:
        return _WordsAndPairs(self._chunks)

    @cached_property
    def _characters(self) -> _CharacterGrams:
        return _CharacterGrams(self._chunks)

    def weights(self, rows: Any, characters: bool) -> Matrix:
        """A new CSR array with rows of unit length, in which the two blocks weigh the same."""
        blocks: list[_WordsAndPairs | _CharacterGrams] = [self._words]
        if characters:
            blocks.append(self._characters)
        texts = rows[self._pool.columns]
        if texts.equals(self._pool):
            parts = [block.pool for block in blocks]
        else:
            found = chunks(_joined(texts))
            parts = [block.weights(found) for block in blocks]
        weights = (
            _unit_length(sparse.hstack(parts, format="csr")) if characters else parts[0].copy()
        )
        weights.indices, weights.indptr = sparse.safely_cast_index_arrays(weights)  # for SVMs
        return weights


def _joined(texts: Any) -> Any:
    first, *others = (column.fillna("") for _, column in texts.items())
    return first.str.cat(others, sep=" ") if others else first
