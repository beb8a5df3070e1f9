"""Each check fails on a plugin that is broken in just that way."""

import random
import threading
from contextlib import suppress

import numpy as np
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LogisticRegression, Ridge, RidgeCV

import albench
from albench.testing import CheckFailed, check, checks_for
from checking import failing
from support import OUTERMOST, write


def breaks_if(condition, **traits):
    class Broken(albench.Selector):
        def select(self, pool, n):
            assert not condition(self, pool, n)
            return pool.candidates[:n]

    return type("Broken", (Broken,), traits)


def asked_again(self, pool, n):
    self.calls = getattr(self, "calls", 0) + 1
    return self.calls > 1 and not len(pool.pending)


def unseeded(pool, n):
    return np.random.default_rng().permutation(pool.candidates)[:n]


def scribbles(pool, n):
    with suppress(ValueError):
        pool.X[0] += 1
    return pool.candidates[:n]


class Locked(albench.Selector):
    def __init__(self):
        self.lock = threading.Lock()

    def __deepcopy__(self, memo):
        return Locked()

    def select(self, pool, n):
        return pool.candidates[:n]


def never(self, pool, n):
    return False


def distinct(pool):
    return len(np.unique(pool.X, axis=0))


BROKEN_SELECTORS = {
    "distinct_valid_rows": lambda pool, n: pool.candidates[np.arange(n) % 7],
    "later_rounds": breaks_if(asked_again),
    "determinism": unseeded,
    "untouched_input": scribbles,
    "untouched_global_random_state": breaks_if(lambda self, pool, n: random.seed(0)),
    "cold_start": breaks_if(lambda self, pool, n: len(pool.X) > 20 and not len(pool.answers)),
    "one_class": breaks_if(lambda self, pool, n: len(pool.classes) == 1),
    "duplicate_rows": breaks_if(lambda self, pool, n: 1 < distinct(pool) < n),
    "tiny_pools": breaks_if(lambda self, pool, n: len(pool.X) < 5),
    "constant_features": breaks_if(lambda self, pool, n: not pool.X.any(axis=0).all()),
    "withheld_answers": breaks_if(lambda self, pool, n: pool.answers.abstained.any()),
    "pending_rows": breaks_if(lambda self, pool, n: len(pool.pending)),
    "sought_class": breaks_if(lambda self, pool, n: pool.positive is not None),
    "asking_again": breaks_if(
        lambda self, pool, n: pool.costs.shape[1] > 1 and len(pool.answers) > len(pool.X),
        asks_again=True,
    ),
    "named_annotators": breaks_if(never, annotators=lambda self, pool, rows: 0 * rows),
    "valid_scores": breaks_if(never, scores=lambda self, pool: -(pool.X[pool.candidates, 0] ** 2)),
    "pickling": Locked,
    "regression_targets": breaks_if(lambda self, pool, n: pool.task == "regression"),
    "sparse_input": breaks_if(
        lambda self, pool, n: not isinstance(pool.X, np.ndarray), sparse=True
    ),
}


@pytest.mark.parametrize("name", BROKEN_SELECTORS)
def test_selector_checks(name):
    assert failing(BROKEN_SELECTORS[name]) == {name}


def test_no_selector_check_lacks_a_broken_selector():
    every_trait = breaks_if(never, sparse=True, asks_again=True, scores=None, annotators=None)
    assert {each.name for each in checks_for(every_trait)} == set(BROKEN_SELECTORS)


def test_traits_choose_the_checks():
    check(
        breaks_if(lambda self, pool, n: not len(pool.classes), needs_labels=True, regression=False)
    )


def regressor(make, **attributes):
    def build(self, task, seed):
        if task != "regression":
            raise albench.Skip("regression only")
        return make()

    return type("Broken", (albench.Evaluator,), {"build": build, **attributes})


class Lost(Ridge):
    def predict(self, X):
        return np.full(len(X), np.nan)


class Fussy(Ridge):
    def fit(self, X, y):
        if len(np.unique(X, axis=0)) < 3:
            raise ValueError("three different rows are needed")
        return super().fit(X, y)


class Overconfident(LogisticRegression):
    def predict_proba(self, X):
        return 2 * super().predict_proba(X)


SHARED = Ridge()
BROKEN_EVALUATORS = {
    "fresh_estimators": regressor(lambda: SHARED),
    "valid_predictions": regressor(Lost),
    "few_labels": regressor(Fussy),
    "valid_probabilities": Overconfident(),
    "determinism": regressor(lambda: RandomForestRegressor(3)),
    "pickling": regressor(
        Ridge, __getstate__=lambda self: threading.Lock(), __deepcopy__=lambda self, memo: self
    ),
}


@pytest.mark.parametrize("name", BROKEN_EVALUATORS)
def test_evaluator_checks(name):
    assert failing(BROKEN_EVALUATORS[name]) == {name}


def test_no_evaluator_check_lacks_a_broken_evaluator():
    assert {each.name for each in checks_for("ridge")} == set(BROKEN_EVALUATORS)


def test_an_evaluator_may_refuse_few_labels_if_copies_of_them_do():
    check(regressor(lambda: RidgeCV(cv=5)))


@pytest.mark.parametrize(
    ("load", "names"),
    [
        (lambda: albench.Data(np.eye(4), [0, 1]), {"usable_data", "determinism"}),
        (lambda: albench.Data(np.random.default_rng().random((4, 2)), [0, 1] * 2), {"determinism"}),
        (lambda: albench.Data(np.eye(4), [0, 1] * 2, test=np.array([3, 4])), {"valid_test_part"}),
    ],
)
def test_data_set_checks(load, names):
    assert failing(type("Broken", (albench.Dataset,), {"load": staticmethod(load)})) == names


def test_the_command_shows_the_smallest_input_and_the_remedy(cli):
    write("far.py", OUTERMOST)
    assert "No check failed" in cli("check far.py:Outermost").out
    write("bad.py", "def first(pool, n):\n    return list(range(n))\n")
    out = cli("check bad.py:first", expect=1).out
    assert "Smallest failing input: X=[[" in out
    assert "y=[0, None], n=1" in out
    assert "To mend it: Return exactly n distinct members" in out
    assert "duplicate_rows: the same error as in distinct_valid_rows" in out
    assert "zero distances" not in out
    assert "Did you mean 'margin'" in cli("check margn", expect=2).err
    with pytest.raises(CheckFailed, match="no candidate"):
        check("bad.py:first")
