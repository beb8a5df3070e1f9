import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.datasets import load_breast_cancer, load_digits, load_wine
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import OneHotEncoder, normalize

import albench
from albench import InputError
from albench.preparation import matrices, terms
from albench.preparation.components import TextComponents
from albench.preparation.features import Preparation
from albench.preparation.matrices import as_matrix, check_magnitudes
from albench.preparation.scaling import resolve_scale
from albench.preparation.vectors import vector_columns

WINE, DIGITS = load_wine().data, load_digits().data
RNG = np.random.default_rng(0)
NOISE = RNG.normal(size=(300, 64))
COUNTS = RNG.poisson(5 / np.arange(1, 1001), (300, 1000)).astype(float)


def prepared(pool, kind=None, scale="auto"):
    return Preparation(kind, scale).fit_transform(pool)


def fitted(pool, scale="auto"):
    preparation = Preparation(None, scale)
    preparation.fit_transform(pool)
    return preparation


@pytest.mark.parametrize("container", [np.asarray, pd.DataFrame, sparse.csr_array])
@pytest.mark.parametrize(
    ("X", "scale"),
    [
        pytest.param(WINE, "standard", id="wine"),
        pytest.param(np.tile(load_breast_cancer().data, 2), "standard", id="wide measurements"),
        pytest.param(NOISE * 10 ** RNG.uniform(0, 1.5, 64), "standard", id="centred units"),
        pytest.param(NOISE + RNG.uniform(0, 100, 64), "standard", id="separate ranges"),
        pytest.param(np.c_[NOISE > 1, 40 + 12 * NOISE[:, 0]], "standard", id="flags and an age"),
        pytest.param(np.c_[NOISE, NOISE[:, :6] / 100], "standard", id="some small columns"),
        pytest.param(DIGITS, "global", id="pixels"),
        pytest.param(16 - DIGITS, "global", id="pixels on white"),
        pytest.param(PCA(50, random_state=0).fit_transform(DIGITS), "global", id="components"),
        pytest.param(normalize(NOISE + RNG.normal(size=64)), "global", id="embedding"),
        pytest.param(COUNTS, "global", id="word counts"),
    ],
)
def test_the_scale_follows_the_values_and_not_their_container(X, scale, container):
    assert resolve_scale("auto", container(X), None) == scale


def test_a_stated_kind_or_scale_is_final():
    assert resolve_scale("auto", WINE, "features") == "global"
    assert resolve_scale("auto", DIGITS, "table") == "standard"
    assert resolve_scale("none", DIGITS, "table") == "none"


def test_pixels_in_a_table_keep_one_scale_beside_a_category():
    table = pd.DataFrame(DIGITS).assign(pen=pd.Categorical(np.arange(len(DIGITS)) % 3))
    X = prepared(table)
    assert np.allclose(X[:, :64], (DIGITS - DIGITS.mean(axis=0)) / DIGITS.var(axis=0).mean() ** 0.5)
    assert X[:, 64:].var(axis=0).sum() == pytest.approx(1)


def test_a_vector_shares_one_scale_wherever_it_stands():
    parts = [pd.DataFrame({"age": NOISE[:, 0]}), vector_columns("v", NOISE[:, 1:3] * [1, 3])]
    parts.append(vector_columns("w", 100 * NOISE[:, 3:5]))
    variance = prepared(pd.concat(parts, axis=1)).var(axis=0)
    assert np.allclose([variance[0], variance[1:3].sum(), variance[3:].sum()], [1, 2, 2])
    assert variance[2] > 5 * variance[1]


@pytest.mark.parametrize("container", [np.asarray, pd.DataFrame, sparse.csr_array])
@pytest.mark.parametrize("X", [WINE, DIGITS[:300]])
@pytest.mark.parametrize("factor", [1e-300, 1e-170, 1e-155, 1e90])
def test_the_unit_changes_nothing(X, factor, container):
    check_magnitudes(container(X * factor))
    assert abs(prepared(container(X * factor)) - prepared(container(X))).max() < 1e-9


@pytest.mark.parametrize("container", [np.asarray, pd.DataFrame, sparse.csr_array])
@pytest.mark.parametrize("value", [1e300, -3.4e38, 1e20, np.inf])
def test_a_value_that_would_spoil_the_results_is_named(value, container):
    X = WINE.copy()
    X[17, 3] = value
    with pytest.raises(InputError, match=r"row 17, column '?3"):
        check_magnitudes(container(X))
    with pytest.raises(InputError, match=r"row 0, column '?0'?, above the limit"):
        check_magnitudes(container(WINE * 1e160))


def test_honest_extremes_and_a_tables_gaps_pass():
    table = pd.DataFrame({"nanoseconds": [1.7e18, 1.8e18, np.nan], "p": [1e-300, 1e-200, 0.5]})
    check_magnitudes(table)
    with pytest.raises(InputError, match="nan in row 2, column 0"):
        as_matrix(table.to_numpy())


@pytest.mark.parametrize("width", [200_000_000, 2**40])
def test_empty_columns_of_a_very_wide_matrix_cost_nothing(width):
    narrow = sparse.coo_array(WINE)
    columns = narrow.col.astype(np.int64) * (width // 13)
    wide = sparse.csr_array((narrow.data, (narrow.row, columns)), (len(WINE), width))
    tracemalloc.start()
    X = as_matrix(wide)
    preparation = fitted(X[:100])
    found = preparation.transform(X[100:])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.allclose(found, fitted(WINE[:100]).transform(WINE[100:]))
    assert peak < 5e6


def test_new_rows_follow_the_pool_in_being_sparse_or_dense(monkeypatch):
    monkeypatch.setattr(matrices, "SMALL_CELLS", 100_000)
    pool = as_matrix(sparse.csr_array(COUNTS))
    few = as_matrix(sparse.csr_array(COUNTS[:5]))
    assert sparse.issparse(pool)
    assert not sparse.issparse(few)
    assert abs(fitted(pool).transform(few) - prepared(pool)[:5]).max() == 0
    with pytest.raises(InputError, match="3 features, but the pool has 1,000"):
        fitted(pool).transform(few[:, :3])


def test_a_pickled_preparation_takes_rows_with_new_gaps_and_categories():
    pool = pd.DataFrame({"size": [1.0, 2, 9], "colour": pd.Categorical(["red", "blue", None])})
    new = pd.DataFrame({"colour": pd.Categorical(["red", "ash"]), "size": [np.nan, 5]})
    preparation = pickle.loads(pickle.dumps(fitted(pool, "none")))
    assert preparation.transform(new).tolist() == [[2, 0, 0, 1], [5, 0, 0, 0]]
    assert preparation.terms(new) is None


@pytest.mark.parametrize("kinds", [3, 49, 50, 80])
def test_categories_match_scikit_learns_encoder(kinds):
    codes = np.r_[np.arange(kinds), np.random.default_rng(0).integers(0, kinds, 200), kinds]
    table = pd.DataFrame({"code": pd.Categorical(codes)})
    textbook = OneHotEncoder(max_categories=50, handle_unknown="infrequent_if_exist")
    expected = textbook.fit(codes[:-1, None]).transform(codes[:, None]).toarray()
    assert np.array_equal(fitted(table[:-1], "none").transform(table), expected)


@pytest.mark.parametrize("scale", ["none", "standard"])
@pytest.mark.parametrize("container", [np.asarray, pd.DataFrame, sparse.csr_array])
def test_results_share_no_memory_with_their_input(container, scale):
    given = container(WINE.copy())
    for X in (prepared(given, scale=scale), fitted(given, scale).transform(given)):
        for array in (X.data, X.indices) if sparse.issparse(X) else (X,):
            array[:] = 0
    assert np.array_equal(given.toarray() if sparse.issparse(given) else given, WINE)


PIECES = ["cat", "Cat", "dög", "dog,", "x", "e-mail", "re-use", "42", " ", " ", " ", "\n", "\xa0"]
TEXTS = st.lists(
    st.lists(st.sampled_from(PIECES), max_size=12).map("".join), min_size=1, max_size=6
)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(TEXTS, TEXTS)
def test_terms_match_scikit_learns_tf_idf(pool, new):
    pool = [*pool, "one text", "and another"]
    shared = {"sublinear_tf": True, "max_df": 0.95, "strip_accents": "unicode"}
    words = TfidfVectorizer(ngram_range=(1, 2), **shared).fit(pool)
    grams = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), **shared).fit(pool)
    preparation = fitted(pd.DataFrame({"text": pool}))
    for characters, blocks in ((False, [words]), (True, [words, grams])):
        theirs = normalize(sparse.hstack([block.transform(pool + new) for block in blocks]))
        ours = sparse.vstack(
            [preparation.terms(pd.DataFrame({"text": each}), characters) for each in (pool, new)]
        )
        assert abs(ours @ ours.T - theirs @ theirs.T).max() < 1e-12  # whatever the columns' order


def test_terms_join_the_text_columns_and_are_learnt_on_first_use(monkeypatch):
    table = pd.DataFrame({"title": ["red fox", "old dog", None], "body": ["runs", "", "red fox"]})
    with monkeypatch.context() as patch:
        patch.delattr(terms, "_WordsAndPairs")
        patch.delattr(terms, "_CharacterGrams")
        preparation = fitted(table)
    joined = pd.DataFrame({"text": ["red fox runs", "old dog", "red fox"]})
    expected = fitted(joined).terms(joined).toarray()
    preparation.terms(table).data[:] = 0
    assert np.array_equal(preparation.terms(table).toarray(), expected)


def test_text_components_know_that_forms_of_a_word_are_alike():
    pool = ["cancel my order", "cancel the order", "renew my card", "renew the card"]
    preparation = fitted(pd.DataFrame({"text": pool}))
    known, new = (
        preparation.transform(pd.DataFrame({"text": each}))
        for each in (pool, ["cancelled", "renewal"])
    )
    assert ((new @ known.T).argmax(axis=1) // 2).tolist() == [0, 1]


@given(TEXTS, st.randoms())
def test_a_texts_components_ignore_the_other_rows_and_their_order(texts, random):
    pool, order = pd.Series([*texts, "one text", "one more"]), list(range(len(texts) + 2))
    random.shuffle(order)
    components = TextComponents()
    features, shuffled = components.fit_transform(pool), TextComponents().fit_transform(pool[order])
    assert np.allclose(components.transform(pool[-1:]), features[-1:], atol=1e-4)
    assert np.allclose(shuffled @ shuffled.T, features[order] @ features[order].T, atol=1e-2)


def test_texts_without_a_useful_term():
    no_words, alike = (pd.DataFrame({"text": each}) for each in (["", "?"], ["the same"] * 3))
    assert not prepared(no_words).any()
    assert fitted(no_words).terms(no_words) is None
    assert not prepared(alike).any()
    assert fitted(alike).terms(alike, characters=True).nnz == 0


def test_an_array_scores_as_the_same_table_does():
    y, study = load_wine().target, {"selectors": "random", "budgets": [20], "repeats": 2}
    as_array, as_table = (
        albench.compare((X, y), **study).scores("random") for X in (WINE, pd.DataFrame(WINE))
    )
    assert np.array_equal(as_array, as_table)
    assert as_array.mean() > 0.85
