"""The shipped results. ``test_contracts`` reruns every selector on one set of each suite."""

import sys
from itertools import product

import pytest

import albench
from albench.analysis.leaderboard import MAX_DRIFT, drift
from albench.experiment.shipped import Key, read_results
from albench_plugins.suites import Quick, Standard
from support import ROOT, shell


def test_the_quick_suite_ships_just_what_it_declares():
    references = Quick.references
    declared = product(
        ["random", *references.selectors],
        [member.name for member in Quick().members()],
        references.evaluators,
        Quick.initial,
        range(references.repeats),
    )
    assert read_results(references.folder).keys() == {Key(*each) for each in declared}


def test_the_standard_suite_ranks_the_selectors_that_it_declares():
    references = Standard.references
    declared = {"random", *references.selectors}
    shipped = read_results(references.folder)
    assert {key.selector for key in shipped} == declared
    assert {key.repeat for key in shipped} == set(range(references.repeats))
    assert declared - set(albench.rank(suite="standard").ranks) <= {"refine"}  # by far the slowest


def test_they_are_small():
    files = Standard.references.folder.parent.glob("*/*")
    assert sum(each.stat().st_size for each in files) < 5e6


@pytest.mark.parametrize(
    "name",
    [
        "digits",
        "diabetes",
        pytest.param("review-nsaids", marks=pytest.mark.data("review_nsaids.csv")),
    ],
)
def test_other_kinds_of_data_still_give_the_shipped_curves(name):
    board = albench.rank(["auto", "margin"], suite="standard", datasets=name, repeats=1, jobs=1)
    for selector in ("auto", "margin"):
        gaps = [
            drift(board.results[key._replace(selector=f"{selector} (here)")], old, board.sets[name])
            for key, old in board.results.items()
            if key.selector == selector
        ]
        # Another processor may break one near tie differently.
        assert len(gaps) == 4
        assert sorted(gaps)[-2] <= MAX_DRIFT, f"record {selector} again, with --discard"


def test_the_docs_show_them():
    shell(sys.executable, "-m", "benchmarks.leaderboard", "--check", cwd=ROOT)
