"""Typed columns become one matrix. All that is learnt is learnt from the pool."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from albench.contracts.types import Array
from albench.preparation.limits import require_room

MAX_CATEGORIES = 50
TEXT_COMPONENTS = 100
_MAX_TERMS = 50_000
_FIT_ROWS = 50_000
_WORD = r"[\u0e00-\u0e7f\u3040-\u9fff]|[^\W\u0e00-\u0e7f\u3040-\u9fff]{2,}"


@dataclass(frozen=True, eq=False)
class Encoded:
    pool: Array
    test: Array | None
    spans: list[tuple[slice, float]]
    """Features that came from one column, and the total variance that scaling gives them."""


def encode_table(pool: Any, test: Any) -> Encoded:
    """A category weighs as much as one number; a text, as much as all else or as ten numbers."""
    frames = [pool] if test is None else [pool, test]
    numeric = [name for name, dtype in pool.dtypes.items() if dtype.kind == "f"]
    categorical = [
        name for name, dtype in pool.dtypes.items() if isinstance(dtype, pd.CategoricalDtype)
    ]
    textual = pool.columns.difference([*numeric, *categorical], sort=False)
    width = len(numeric) + TEXT_COMPONENTS * len(textual)
    width += sum(min(MAX_CATEGORIES, len(pool[name].cat.categories)) for name in categorical)
    require_room((sum(map(len, frames)), width), "This table as features")

    blocks = [_numbers([frame[numeric] for frame in frames])]
    weights = [1.0] * len(categorical) + [max(10.0, len(numeric) + len(categorical))] * len(textual)
    blocks += [_one_hot([frame[name] for frame in frames]) for name in categorical]
    blocks += [_text([frame[name] for frame in frames]) for name in textual]
    ends = np.cumsum([block[0].shape[1] for block in blocks])
    spans = [(slice(*ends[k : k + 2]), weight) for k, weight in enumerate(weights)]
    joined = [
        np.hstack(parts) if len(parts) > 1 else parts[0] for parts in zip(*blocks, strict=True)
    ]
    return Encoded(joined[0], None if test is None else joined[1], spans)


def _numbers(frames: list[Any]) -> list[Array]:
    arrays, totals = [np.empty(frame.shape) for frame in frames], np.zeros(frames[0].shape[1])
    for array, frame in zip(arrays, frames, strict=True):
        columns = [column.to_numpy() for _, column in frame.items()]
        for start in range(0, len(array) if columns else 0, 1024):  # transposes within the cache
            block = np.array([column[start : start + 1024] for column in columns])
            array[start : start + 1024] = block.T
            totals += block.sum(axis=1)
    gappy = np.flatnonzero(np.isnan(totals))
    if len(gappy):
        from sklearn.impute import SimpleImputer

        imputer = SimpleImputer(strategy="median", keep_empty_features=True).fit(
            arrays[0][:, gappy]
        )
        for array in arrays:
            array[:, gappy] = imputer.transform(array[:, gappy])
    return arrays


def _one_hot(columns: list[Any]) -> list[Array]:
    """The rarest categories share a feature. A blank is a category."""
    from sklearn.preprocessing import OneHotEncoder

    codes = [column.cat.codes.to_numpy()[:, None] for column in columns]
    encoder = OneHotEncoder(
        max_categories=MAX_CATEGORIES, handle_unknown="infrequent_if_exist", sparse_output=False
    ).fit(codes[0])
    return [encoder.transform(each) for each in codes]


def _text(columns: list[Any]) -> list[Array]:
    """TF-IDF of the words that occur in two rows or more, reduced by SVD."""
    from sklearn.decomposition import TruncatedSVD
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.preprocessing import normalize

    terms = TfidfVectorizer(
        token_pattern=_WORD,
        min_df=2,
        strip_accents="unicode",
        max_features=_MAX_TERMS,
        sublinear_tf=True,
    )
    try:
        weights = [terms.fit_transform(columns[0]), *map(terms.transform, columns[1:])]
    except ValueError:  # no word occurs twice
        return [np.zeros((len(column), 1)) for column in columns]
    if weights[0].shape[1] <= TEXT_COMPONENTS:
        return [each.toarray() for each in weights]
    sample = weights[0][:: 1 + weights[0].shape[0] // _FIT_ROWS]
    svd = TruncatedSVD(min(TEXT_COMPONENTS, sample.shape[0]), random_state=0).fit(sample)
    return [normalize(svd.transform(each)) for each in weights]
