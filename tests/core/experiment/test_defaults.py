import numpy as np
import pytest

import albench
from albench.api.comparison import study_of
from albench.experiment.planning import plan
from albench.preparation.features import Preparation
from albench.registry.catalog import Registry

SHORT = list(range(10, 101, 10))


def planned(datasets="iris", **arguments):
    arguments = {"datasets": datasets, "repeats": 1} | arguments
    return plan(study_of(arguments, Registry.installed()), "")[0]


def pairs(run):
    return {(cell.selector, cell.evaluator) for cell in run.cells}


def board(squares, rows=1200):
    """A chequerboard: the more squares, the more labels it takes."""
    X = np.random.default_rng(0).random((rows, 2))
    return X, (X * squares).astype(int).sum(axis=1) % 2


@pytest.mark.parametrize(("dataset", "neutral"), [("iris", "logistic"), ("diabetes", "ridge")])
def test_without_choices_the_learner_auto_runs_with_two_selectors(dataset, neutral):
    run = planned(dataset, budgets=[10])
    assert run.datasets[0].evaluators == [neutral, "auto"]
    assert pairs(run) == {
        *((selector, neutral) for selector in [*run.selectors, None]),
        *((selector, "auto") for selector in ("random", "auto")),
    }


@pytest.mark.parametrize(
    "choice", [{"selectors": "auto"}, {"evaluators": "logistic"}, {"query_model": "logistic"}]
)
def test_a_choice_adds_no_evaluator_and_keeps_the_short_budgets(choice):
    (info,) = planned(board(8), **choice).datasets
    assert (info.evaluators, info.budgets) == (["logistic"], SHORT)


def test_the_added_learner_changes_no_other_number():
    options = {"budgets": [6, 12], "repeats": 1, "jobs": 1}
    both, one = (
        albench.compare("iris", None, each, **options).to_frame() for each in (None, "logistic")
    )
    assert both.query("evaluator == 'logistic'").reset_index(drop=True).equals(one)


def test_budgets_go_on_only_while_the_curve_rises():
    X = np.random.default_rng(0).normal(size=(1200, 2))
    y = np.arange(1200) % 2
    assert planned((X + 9 * y[:, None], y)).datasets[0].budgets == SHORT
    hard = planned(board(8)).datasets[0].budgets
    assert hard == [10, 20, 30, 50, 70, 100, 150, 200, 300]  # half the pool is 420
    other = {"repeats": 3, "metric": "f1_macro", "oracle": "noisy[rate=0.4]"}
    assert planned(board(8), **other).datasets[0].budgets == hard


def test_the_pilot_sees_no_test_row(monkeypatch):
    X, y = board(8)
    X[900:] += 1000
    seen, prepare = [], Preparation.transform
    monkeypatch.setattr(
        Preparation, "transform", lambda self, rows: seen.append(rows) or prepare(self, rows)
    )
    planned(albench.Data(X, y, test=np.arange(900, 1200)))
    assert [(len(rows), rows.max() < 1) for rows in seen] == [(450, True)]


def test_the_reference_runs_under_every_evaluator_and_keeps_the_study():
    run = planned(reference="coreset")
    assert (run.reference, run.settings) == ("coreset", planned().settings)
    assert {("coreset", "logistic"), ("coreset", "auto"), ("random", "auto")} <= pairs(run)


def test_the_reference_may_be_one_of_the_selectors_however_it_is_given():
    def first_rows(pool, n):
        return pool.candidates[:n]

    for reference in (first_rows, "first_rows"):
        run = planned(selectors=[first_rows, "ted"], reference=reference)
        assert (run.selectors, run.reference) == (["random", "first_rows", "ted"], "first_rows")
    with pytest.raises(albench.InputError, match="only one selector fits"):
        planned(reference="alnr[mu=1|2]")
