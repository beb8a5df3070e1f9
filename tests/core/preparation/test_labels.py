"""What counts as a label, as no label, and as a slip."""

import re

import numpy as np
import pandas as pd
import pytest

import albench
from albench import InputError
from albench.preparation.labels import as_column, encode
from albench.preparation.options import ReadOptions
from albench.preparation.partly_labelled import load_partly_labelled
from albench.preparation.sources import load_sources
from albench.registry.catalog import Registry

RNG = np.random.default_rng(0)


def table(labels):
    sizes = np.random.default_rng(0).normal(size=len(labels))
    return pd.DataFrame({"size": sizes, "label": pd.Series(labels, dtype=object)})


def studied(labels, **options):
    return load_sources(Registry([]), table(labels), ReadOptions.of(options))[0]


def selected(labels, **options):
    return load_partly_labelled(Registry([]), table(labels), options=ReadOptions.of(options)).labels


@pytest.mark.parametrize("load", [studied, selected])
@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        ([0, 1, 2] * 2 + [-1] * 20, ["0", "1", "2"]),
        (["0", "1", "2"] * 2 + ["-1.0"] * 20, ["0", "1", "2"]),
        ([0, 1] * 4 + [-999] * 20, ["0", "1"]),
        (["0", "1"] * 4 + ["NA"] * 20, ["0", "1"]),
        (["cat", "dog"] * 4 + ["nan", "Unlabeled"] * 9, ["cat", "dog"]),
        ([["cat"], "cat", "['dog']", np.array(["dog"]), [], "[]"] * 3, ["cat", "dog"]),
        ([-1] * 20 + [1] * 4, ["-1", "1"]),
        ([-2, -1, 0, 1, 2] * 4, ["-2", "-1", "0", "1", "2"]),
        ([-1, 0, 1, 2, None] * 4, ["-1", "0", "1", "2"]),
        (["none", "mild", "NA", ""] * 4, ["mild", "NA", "none"]),
        (["+", "-"] * 8, ["+", "-"]),
        (["[0, 10]", "(10, 20]"] * 8, ["(10, 20]", "[0, 10]"]),
    ],
)
def test_a_word_is_no_label_only_if_it_can_mean_nothing_else(load, labels, classes):
    assert load(labels).classes == classes


@pytest.mark.parametrize("load", [studied, selected])
@pytest.mark.parametrize(
    ("labels", "word"),
    [
        ([0, 1] * 4 + [-1] * 20, "-1"),
        (["cat", "dog"] * 4 + ["NA"] * 20, "NA"),
        (["0", "1"] * 4 + ["?"], "?"),
    ],
)
def test_a_doubtful_word_is_asked_about(load, labels, word):
    with pytest.raises(InputError, match=r"in rows? 8.*--unlabelled.*--accept-labels"):
        load(labels)
    assert len(load(labels, unlabelled=word).classes) == 2
    assert len(load(labels, accept_labels=True).classes) == 3


def test_a_study_takes_common_classes_that_select_must_ask_about():
    for labels in ([-1, 0, 1] * 8, ["NA", "EU", "APAC"] * 8, ["none"] * 20 + ["soft", "hard"] * 2):
        assert len(studied(labels).classes) == 3
        with pytest.raises(InputError, match="--unlabelled"):
            selected(labels)


def test_among_amounts_a_gap_is_no_label_and_minus_one_is_an_amount():
    found = studied(["N/A", "?", "-1", *(f"${k * k:,}" for k in range(20, 60))])
    assert (found.task, found.rows[0], found.data.y[0]) == ("regression", 2, -1)


def test_several_labels_are_refused_by_row():
    with pytest.raises(InputError, match=r"rows 1, 3, such as \['a', 'b'\]"):
        studied([["a"], ["a", "b"], ["b"], '["b", "a"]'])


@pytest.mark.parametrize("load", [studied, selected])
@pytest.mark.parametrize(
    ("classes", "slip"),
    [
        (["0", "1"], "O"),
        (["0", "1"], "?"),
        (["0", "1"], "maybe"),
        (["0", "1"], "11"),
        (["yes", "no"], "y"),
        (["card_arrival", "top_up"], "card arrival"),
        (["<=50K", ">50K"], ">50K."),
        (["positive", "negative"], "postive"),
        (["cat", "dog"], "dgo"),
        (["cat", "dog"], "cat#dog"),
    ],
)
def test_slips_stop_with_their_rows(load, classes, slip):
    labels = [*classes * 15, slip]
    with pytest.raises(InputError, match=f"(?s)'{re.escape(slip)}' in row 30 .*--accept-labels"):
        load(labels)
    assert len(load(labels, accept_labels=True).classes) == 3


@pytest.mark.parametrize(
    ("classes", "rare"),
    [
        (["0", "1"], "2"),
        (["1", "2", "3"], "4+"),
        (["cat", "dog"], "car"),
        (["horse", "dog"], "house"),
        (["type II", "type I"], "type III"),
        (["class_a", "class_b"], "class_c"),
        (["sector 10", "sector 11"], "sector 12"),
        (["A", "A+"], "A-"),
        (["C", "C++"], "C#"),
        (["B-PER", "O"], "I-PER"),
        (["male", "child"], "female"),
    ],
)
def test_a_rare_class_is_no_slip(classes, rare):
    assert rare in studied([*classes * 30, rare]).classes


CODES = RNG.choice(1000, 40, replace=False)


@pytest.mark.parametrize(
    ("labels", "task"),
    [
        (RNG.choice(CODES, 300), "classification"),
        (RNG.choice(77, 40), "classification"),
        (np.repeat(np.arange(100), 5), "classification"),
        (np.repeat(np.arange(50), np.geomspace(200, 2, 50).astype(int)), "classification"),
        (RNG.integers(0, 101, 60), "regression"),
        (RNG.normal(50, 15, 2000).clip(1, 99).round(), "regression"),
        (RNG.integers(150, 400, 3000) * 100 + (np.arange(3000) == 0), "regression"),
    ],
)
def test_whole_numbers_are_classes_or_amounts(labels, task):
    assert encode(pd.Series(labels), is_final=True).task == task


def test_the_first_few_scores_may_as_well_be_classes():
    with pytest.raises(InputError, match="--task regression or --task classification"):
        selected([*range(3, 100, 4), None])


@pytest.mark.parametrize(
    "given",
    [["dog", " Cat ", "cat"], [7, 3, 3], ["07", "3", "3"], [True, False, False], ["b", 1, 1]],
)
def test_classes_come_back_as_they_were_given(given):
    labels = encode(pd.Series([*given, None], dtype=object))
    back = labels.decode(labels.values[:2]).tolist()
    expected = [each.strip() if isinstance(each, str) else each for each in given[:2]]
    assert (back, list(map(type, back))) == (expected, list(map(type, expected)))


def test_class_counts_are_printed(caplog):
    studied(["b"] * 7 + ["a"] * 3)
    assert "2 classes (a: 3, b: 7)" in caplog.text


def test_skip_is_no_class_in_python_either():
    assert sorted(albench.select(table(["a", "b", " Skip", "", ""]), 2, "random")) == [3, 4]
    assert selected(["a", "b", "skip", ""]).classes == ["a", "b"]


def test_answers_and_costs_follow_the_labelled_rows():
    answers = [["dog", None], ["cat", "cat"], ["", "CAT"], ["cat", "dog"]]
    data = albench.Data(np.eye(4), ["dog", None, "cat", "dog"], costs=[1, 2, 3, 4], answers=answers)
    found = load_sources(Registry([]), data, ReadOptions())[0].data
    assert np.array_equal(found.answers, [[1, np.nan], [np.nan, 0], [0, 1]], equal_nan=True)
    assert found.costs.tolist() == [1, 3, 4]
    with pytest.raises(InputError, match="answers: The label 'emu' is none of the classes"):
        load_sources(
            Registry([]), albench.Data(np.eye(2), [0, 1], answers=[[0], ["emu"]]), ReadOptions()
        )


@pytest.mark.parametrize(
    ("y", "classes", "known"),
    [
        (["cat", "Cat", " cat ", "dog", "", None], ["cat", "dog"], 4),
        ([2, 9, 4, np.nan], ["2", "4", "9"], 3),
        (["-1", "+1", "1.0", "10"], ["-1", "1", "10"], 4),
        (["NA", "EU", "None", " "], ["EU", "NA", "None"], 3),
        ([True, False, None], ["False", "True"], 2),
        (pd.array([1, None, 0], "Int64"), ["0", "1"], 2),
        (np.repeat(np.arange(1, 41), 10), list(map(str, range(1, 41))), 400),
        (["1", "1a", "2a"], ["1", "1a", "2a"], 3),
        (["1.5", "2,5"], [], 2),
        ([0.5, 1.5, None], [], 2),
        (["1.5", "NA", "2"], [], 2),
        ([120_000, 95_000, 310_000], [], 3),
    ],
)
def test_labels_are_encoded_once(y, classes, known):
    labels = encode(as_column(y, len(y)))
    assert (labels.classes, labels.known.sum()) == (classes, known)
    assert labels.task == ("classification" if classes else "regression")


def test_merged_spellings_are_announced_and_the_task_can_be_overridden(caplog):
    encode(as_column(["Cat", "cat "], 2))
    assert "'Cat', 'cat '" in caplog.text
    assert encode(as_column([1, 2, 2], 3), "regression").task == "regression"
    with pytest.raises(InputError, match="'two' in row 1"):
        encode(as_column([1, "two"], 2), "regression")
