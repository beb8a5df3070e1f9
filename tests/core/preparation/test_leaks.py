"""Columns that give the label away go, and honest ones stay."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

import albench
from albench import InputError
from albench.preparation.options import ReadOptions
from albench.preparation.partly_labelled import load_partly_labelled
from albench.preparation.sources import load_sources
from albench.registry.catalog import Registry

N = 600
RNG = np.random.default_rng(0)
SUBJECT = RNG.permutation(np.arange(N) % 30)
Y = RNG.permutation(np.arange(30) % 2)[SUBJECT]
BASE = pd.DataFrame({"noise": RNG.normal(size=N), "included": Y})
CHANCE = RNG.random(N)


def study(frame, **options):
    options = ReadOptions.of({"label": "included"} | options)
    return load_sources(Registry([]), frame, options)[0].data


def unfinished(frame, **options):
    return load_partly_labelled(Registry([]), frame, options=ReadOptions.of(options))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("copy", Y),
        ("verdict", np.where(Y, "keep", "reject")),
        ("topic", np.array(list("abcdef"))[3 * Y + SUBJECT % 3]),
        ("reason", np.where(Y, "", [f"not about this but about {k}" for k in range(N)])),
        ("follow-up", np.where(Y, CHANCE, np.nan)),
        ("first_label", Y | (CHANCE < 0.3)),
        ("included at first", Y | (CHANCE < 0.3)),
        ("included_reviewer2", Y ^ (CHANCE < 0.1)),
        ("was included", Y ^ (CHANCE < 0.02)),
    ],
)
def test_a_column_that_gives_the_label_away_is_left_out(name, values, caplog):
    frame = BASE.assign(**{name: values})
    assert list(study(frame).X) == ["noise"]
    assert f"giving the label away (--keep overrides): {name}." in caplog.text
    assert name in study(frame, keep=name).X


@pytest.mark.parametrize(
    "values",
    [
        Y + CHANCE / 2,
        pd.to_datetime(SUBJECT, unit="D"),
        Y * 10 + SUBJECT % 8,
        Y ^ (CHANCE < 0.04),
        np.array(list("abcdef"))[3 * (Y & (CHANCE > 0.04)) + SUBJECT % 3],
    ],
)
def test_a_strong_feature_stays(values):
    assert "strong" in study(BASE.assign(strong=values)).X


@pytest.mark.parametrize("name", ["included_last_year", "previously included", "included_sibling"])
def test_a_related_feature_stays_although_it_has_the_labels_name_in_its_own(name):
    assert name in study(BASE.assign(**{name: Y ^ (CHANCE < 0.15)})).X


def test_the_petals_of_irises_stay():
    frame = load_iris(as_frame=True).frame
    assert [study(frame[:rows], label="target").X.shape[1] for rows in (100, 150)] == [4, 4]


def test_copies_of_rows_make_no_column_a_leak():
    frame = BASE[:50].assign(count=RNG.integers(0, 500, 50))
    assert list(study(pd.concat([frame] * 6)).X) == ["noise", "count"]


def test_a_few_labels_condemn_no_column():
    frame = BASE.assign(label=np.where(np.arange(N) < 40, Y, np.nan))
    assert "included" in unfinished(frame).data.X


def test_what_is_filled_in_with_the_label_is_no_feature():
    done = np.arange(N) < 40
    frame = BASE.assign(included=np.where(done, Y, np.nan), seconds=np.where(done, CHANCE, np.nan))
    assert list(unfinished(frame, label="included").data.X) == ["noise"]


def test_a_target_in_other_units_is_left_out():
    frame = BASE.assign(included=CHANCE, log=np.log(CHANCE), close=CHANCE + BASE.noise / 50)
    assert list(study(frame).X) == ["noise", "close"]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("id", SUBJECT),
        ("Subject", SUBJECT),
        ("patient_no", [f"P{k}" for k in SUBJECT]),
        ("mouse", SUBJECT),
        ("slide", [f"S-{k}" for k in SUBJECT]),
    ],
)
def test_a_repeated_identifier_is_a_group(name, values):
    data = study(BASE.assign(**{name: values}))
    assert list(data.X) == ["noise"]
    assert np.array_equal(data.groups, pd.factorize(SUBJECT)[0])


def test_an_identifier_of_the_class_or_of_few_values_is_no_group():
    assert study(BASE.assign(included=SUBJECT, kind_id=SUBJECT + 100)).groups is None
    assert study(BASE.assign(site_id=SUBJECT % 3)).groups is None
    assert "subject" in study(BASE.assign(subject=RNG.choice(list("abcdefg"), N))).X


def test_paths_with_spaces_are_identifiers():
    words = RNG.choice(["red", "old", "big", "wet", "shy", "tame", "wild"], (N, 5))
    paths = [
        f"My Pictures/{'cats' if y else 'dogs'}/{' '.join(w)}.jpg"
        for y, w in zip(Y, words, strict=True)
    ]
    assert list(study(BASE.assign(picture=paths)).X) == ["noise"]


def test_a_partly_filled_label_under_another_name_is_asked_for():
    frame = BASE.assign(included=np.where(CHANCE < 0.6, Y, np.nan))
    with pytest.raises(InputError, match=r"may be one: included\. Name the label with --label"):
        albench.select(frame, 1)
    assert "included" in unfinished(frame, keep="included").data.X
    gappy = BASE[["noise"]].assign(job=np.where(CHANCE < 0.1, "", np.where(Y, "cook", "vet")))
    assert "job" in unfinished(gappy).data.X
