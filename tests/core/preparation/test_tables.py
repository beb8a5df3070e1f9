import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import albench
from albench import InputError
from albench.preparation import spelling
from albench.preparation import typed as typed_columns
from albench.preparation.features import Preparation
from albench.preparation.options import ReadKeywords, ReadOptions
from albench.preparation.partly_labelled import load_partly_labelled
from albench.preparation.plain_numbers import plain_numbers
from albench.preparation.sources import load_sources
from albench.registry.catalog import Registry

N = 40
RNG = np.random.default_rng(0)
BASE = pd.DataFrame({"size": RNG.normal(size=N).round(2), "label": ["a"] * 20 + ["b"] * 20})


def typed(cells, name="x", **options):
    frame = pd.DataFrame({"size": np.arange(len(cells)) / 3, name: cells})
    labels = np.arange(len(cells)) * 2 // len(cells)
    return unfinished(frame, labels, **options).data.X.get(name)


def unfinished(X, y=None, **options):
    return load_partly_labelled(Registry(), X, y, options=ReadOptions.of(options))


def source(frame, **options):
    return load_sources(Registry([]), frame, ReadOptions.of(options))[0]


@pytest.mark.parametrize(
    "cells",
    [
        ["1234.5", "-2", ""],
        ["1,234.5", "−2", "N/A"],
        ["1.234,5", "-2,0", "-"],
        ["1 234,5", "2-", "#DIV/0!"],
        [" $1,234.50", "($2.00)", "null"],
        ["1234.5 kg", "-2kg", "?"],
        ["1.2345E3", "－２", "nan"],
    ],
)
def test_numbers_as_people_type_them(cells):
    assert np.array_equal(typed(cells), [1234.5, -2, np.nan], equal_nan=True)


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-03-02", "2024-03-25"],
        ["02/03/2024", "25/03/2024"],
        ["3/2/2024", "3/25/2024"],
        ["2.3.2024", "25.3.24"],
        ["2 Mar 2024", "March 25, 2024"],
        ["2024/03/02", "2024-03-25T01:00:00+01:00"],
        pd.to_datetime(["2024-03-02", "2024-03-25"]),
    ],
)
def test_dates_as_people_type_them(cells):
    assert typed(cells).tolist() == [19784, 19807]


def test_what_is_ambiguous_asks_for_an_option():
    with pytest.raises(InputError, match=r"Column 'x': '01/02/2024'.*--dates"):
        typed(["01/02/2024", "03/04/2024"])
    assert np.diff(typed(["01/02/2024", "03/02/2024"], dates="dmy")) == 2
    with pytest.raises(InputError, match=r"'1,234'.*--decimal"):
        typed(["1,234", "987"])
    assert typed(["1,234", "987"], decimal="point").tolist() == [1234, 987]


@pytest.mark.parametrize(
    ("cell", "message"), [("inf", "row 12 is infinite"), ("1o.5", "row 12 holds '1o.5'")]
)
def test_a_bad_cell_is_named(cell, message):
    with pytest.raises(InputError, match=f"Column 'x': {message}"):
        typed([*(f"{k}.5" for k in range(12)), cell])


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Unnamed: 0", RNG.permutation(1000)[:N]),
        ("patientId", np.arange(N) // 4),
        ("n", np.arange(N)),
        ("n", RNG.permutation(N) + 100),
        ("n", np.sort(RNG.permutation(1000)[:N])[::-1]),
        ("account", RNG.integers(10**8, 10**9, N)),
        ("code", [f"{k:03}" for k in RNG.permutation(N)]),
        ("file", [f"cat_{k}.jpg" for k in range(N)]),
        ("sample", [f"Sample {k}" for k in range(N)]),
    ],
)
def test_identifiers_are_no_features_unless_kept(name, cells):
    assert typed(cells, name) is None
    assert typed(cells, name, keep=name.upper()) is not None


@pytest.mark.parametrize("name", ["width", "valid", "paid", "humid"])
def test_measurements_are_no_identifiers(name):
    assert typed(RNG.permutation(900)[:N], name) is not None


def test_options_match_names_whatever_their_case():
    frame = BASE.rename(columns={"label": " The_Kind "}).assign(
        Extra=np.arange(N) % 3, Site=np.arange(N) % 5
    )
    found = source(frame, label="the kind", drop="EXTRA ", group="site")
    assert list(found.data.X) == ["size"]
    assert len(set(found.data.groups)) == 5
    with pytest.raises(InputError, match="Did you mean 'Extra'"):
        source(frame, label="the kind", id="extr")
    with pytest.raises(InputError, match=r"--label\. Candidates:  The_Kind  \(2 values\), Extra"):
        source(frame)
    with pytest.raises(InputError, match="could be any of: label, class"):
        source(BASE.assign(**{"class": 1}))


def test_a_label_column_is_never_a_feature():
    widths = []

    def spy(pool, n):
        widths.append(pool.X.shape[1])
        return pool.candidates[:n]

    partly = BASE.label.where(np.arange(N) % 4 == 0)
    albench.select(BASE.assign(label=partly), 1, spy)
    albench.select(BASE, 1, spy, y=partly.tolist())
    albench.select(BASE[["size"]].assign(kind=BASE.label), 1, spy, y=partly.rename("kind"))
    albench.select(BASE[["size"]].assign(kind=partly), 1, spy)
    assert widths == [1] * 4


def test_unlabelled_rows_are_left_out_and_picks_keep_the_files_numbers():
    frame = BASE.assign(label=BASE.label.where(np.arange(N) % 2 == 0, " "))
    results = albench.compare(frame, "random", budgets=[14], repeats=1)
    assert "Left out 20 unlabelled rows." in results.run.datasets[0].notes
    assert (results.picks().row % 2 == 0).all()


def test_a_fixed_test_set_is_read_like_the_pool():
    test = BASE[::5].rename(columns=str.upper)[["LABEL", "SIZE"]].astype(str)
    found = source(BASE, test=test)
    assert found.data.test.tolist() == list(range(40, 48))
    assert found.data.X["size"][40:].tolist() == BASE["size"][::5].tolist()
    with pytest.raises(InputError, match="no column 'size'"):
        source(BASE, test=BASE[["label"]])


def test_all_that_is_learnt_is_learnt_from_the_pool():
    frame = pd.DataFrame(
        {
            "size": [1, 2, 9, np.nan, 100, np.nan],
            "colour": ["Red", "red ", "blue", "", "green", "RED"],
            "story": [
                "good fine film",
                "bad fine film",
                "good old play",
                "bad old play",
                "new new words",
                "good new film",
            ],
        }
    )
    features = unfinished(frame).data.X
    preparation = Preparation("table", "none")
    pool, test = preparation.fit_transform(features[:4]), preparation.transform(features[4:])
    assert pool.shape == (4, 1 + 3 + 2)  # the four stories differ in two ways
    assert (pool[3, 0], test[1, 0]) == (2, 2)
    assert not test[0, 1:].any()
    assert np.array_equal(test[1, 1:4], pool[0, 1:4])
    variances = Preparation("table", "auto").fit_transform(features[:4]).var(axis=0)
    assert np.allclose([variances[0], variances[1:4].sum(), variances[4:].sum()], [1, 1, 10])


def test_a_measurement_may_rise():
    rising = 50_000 + RNG.integers(100, 900, N).cumsum()
    assert "people" in source(BASE.assign(people=rising, label=["a", "b"] * 20)).data.X


def test_times_of_day_are_hours():
    assert typed(["8:30", "08:45:00", "1:15 PM", "12:00 am"]).tolist() == [8.5, 8.75, 13.25, 0]


VECTORS = RNG.normal(size=(N, 5)).round(4)


@pytest.mark.parametrize(
    "spell",
    [
        np.asarray,
        np.atleast_2d,
        lambda vector: str(tuple(vector.tolist())),
        np.ndarray.tolist,
        str,
        repr,
        lambda vector: str(vector.tolist()),
        lambda vector: " ".join(map(str, vector)),
    ],
)
def test_a_vector_in_a_cell_is_numbers_on_one_scale(spell):
    frame = pd.DataFrame({"v": [None, *map(spell, VECTORS[1:])]})
    X = unfinished(frame).data.X
    assert np.array_equal(X[1:], VECTORS[1:])
    assert X[:1].isna().all(axis=None)
    ratios = Preparation("table", "auto").fit_transform(X[1:]).std(0) / VECTORS[1:].std(0)
    assert np.allclose(ratios, ratios[0])


@pytest.mark.parametrize(
    ("cell", "message"), [("[1, 2]", "row 40 holds 2 values"), ("[1 2 ... 4 5]", "in full")]
)
def test_a_broken_vector_is_refused(cell, message):
    with pytest.raises(InputError, match=f"Column 'x': .*{message}"):
        typed([*map(str, VECTORS), cell])


def test_debts_and_ranges_are_no_vectors():
    assert typed(["(1,234.50)", "(2.00)"]).tolist() == [-1234.5, -2]
    assert typed(["(0, 5]", "(5, 9]"] * 2).dtype == "category"


def test_gaps_are_mentioned(caplog):
    typed(["1.5", "", "2.5"])
    assert "Gaps, filled with the column's median: x (1)." in caplog.text


def test_a_cost_is_no_feature_and_is_above_zero():
    found = source(
        BASE.assign(fee=[f"${k + 1}.50" for k in range(N)]),
        cost="Fee",
        test=BASE[:2].assign(size=[7, 8]),
    ).data
    assert (list(found.X), found.costs[:2].tolist()) == (["size"], [1.5, 2.5])
    for bad in (0, np.nan, np.inf):
        with pytest.raises(InputError, match="above 0, but row 39"):
            source(BASE.assign(fee=[*[1] * 39, bad]), cost="fee")


def test_new_rows_are_typed_as_the_first_ones_were():
    frame = pd.DataFrame(
        {
            "id": [f"{k:03}" for k in range(N)],
            "weight": [f"1.{k:03},5 kg" for k in range(N)],
            "count": [f"{k % 7},5" for k in range(N)],
            "seen": [f"{1 + k % 28}/02/2024" for k in range(N)],
            "shop": ["007", "008", "010", ""] * 10,
            "story": [f"a long and winding story, part {k}" for k in range(N)],
            "v": VECTORS.tolist(),
            "label": "",
        }
    )
    job = unfinished(frame)
    schema = pickle.loads(pickle.dumps(job.schema))
    new = frame[1:2].drop(columns="label")
    new.to_csv("new.csv", index=False)
    renamed = new.drop(columns="id").rename(columns=str.upper).iloc[:, ::-1]
    for rows in (new, "new.csv", new.to_numpy(), renamed, new.assign(shop=8)):
        pd.testing.assert_frame_equal(schema.apply(rows), job.data.X[1:2].reset_index(drop=True))
    assert schema.apply(new.assign(shop="new"))["shop"].isna().all()
    assert schema.apply(new.assign(count="1.234"))["count"][0] == 1234
    with pytest.raises(InputError, match="Column 'weight': row 0 holds '3 lb'"):
        schema.apply(new.assign(weight="3 lb"))
    with pytest.raises(InputError, match="lack these columns: seen"):
        schema.apply(new.drop(columns="seen"))


def test_a_wide_table_is_typed_in_blocks_and_like_a_narrow_one(monkeypatch):
    numbers = RNG.normal(size=(N, 300)).round(2).astype(str)
    numbers[3, ::7] = "NA"
    frame = pd.DataFrame(np.c_[numbers, RNG.choice(["AA", "AG", "GG"], (N, 300))], dtype=object)
    calls, infer = [], typed_columns.infer_type
    monkeypatch.setattr(typed_columns, "infer_type", lambda *a: calls.append(1) or infer(*a))
    wide = unfinished(frame).data.X
    assert len(calls) == 1
    narrow = unfinished(frame.iloc[:, 290:310]).data.X
    pd.testing.assert_frame_equal(wide[narrow.columns], narrow)


@given(st.lists(st.floats(-1e30, 1e30) | st.integers(-999, 999) | st.just("NA"), min_size=1))
def test_the_quick_and_the_careful_way_read_the_same_numbers(values):
    cells = list(map(str, values))
    for mark, column in (
        ("point", pd.Series(cells)),
        ("comma", pd.Series(cells).str.replace(".", ",")),
    ):
        is_plain, values = plain_numbers(column.to_frame(), mark)
        careful = spelling.numbers(spelling.folded(column), mark)
        assert is_plain[0]
        assert np.array_equal(values[0], careful, equal_nan=True)


def test_the_options_are_the_same_in_python_and_on_the_command_line(cli):
    assert list(ReadKeywords.__annotations__) == list(ReadOptions.flags())
    shown = cli("compare --help").out
    assert all(
        f"--{name.replace('_', '-')}" in shown for name in [*ReadOptions.flags(), "no_header"]
    )
    assert ReadOptions.of({"header": False}).settings() == {"header": "False"}


def test_settings_of_one_data_set_are_one_family():
    found = load_sources(Registry(), "gaussians[n=60|70]", ReadOptions())
    assert found[0].family == found[1].family != source(BASE).family == "data"


def test_sparse_files_that_count_from_0_and_from_1_are_aligned():
    pool = albench.Data(sparse.csr_array([[1, 2, 0], [0, 3, 4]]), [0, 1])
    test = albench.Data(sparse.csr_array([[5]]), [0], first_index=1)
    assert source(pool, test=test).data.X[2].tolist() == [0, 5, 0]
