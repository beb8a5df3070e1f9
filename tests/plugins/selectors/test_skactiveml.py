import numpy as np
import pytest

import albench
from albench import InputError
from albench_plugins.selectors.skactiveml import strategies
from support import clusters, masked

pytest.importorskip("skactiveml")
X, Y = clusters(30, 2, classes=2)


@pytest.mark.parametrize("name", strategies())
def test_every_strategy_runs_on_a_task_and_is_skipped_on_any_other(name):
    spec = f"skactiveml[strategy={name}]"
    data = {"classes": (X, Y), "amounts": (X, X[:, 0] + Y)}
    results = albench.compare(data, spec, budgets=[6, 8], repeats=1, jobs=1)
    assert not results.failures
    assert spec in set(results.to_frame().selector)


def test_there_are_29_strategies():
    assert len(strategies()) >= 29


def test_repeated_rows_are_replaced():
    pool = albench.testing.make_pool(np.tile(X[:2], (5, 1)), masked(np.arange(10) % 2, 1))
    plugin = albench.testing.checks_for("skactiveml[strategy=TypiClust]")[0].plugin
    assert len(set(plugin.select(pool, 6))) == 6


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("skactiveml[strategy=Falcon]", "Did you mean 'Falcun'"),
        ("skactiveml[strategy=Falcun,gama=1]", "Did you mean 'gamma'"),
        ("skactiveml[strategy=Falcun,model=svm]", "needs class probabilities"),
    ],
)
def test_what_cannot_run_says_why(spec, message):
    with pytest.raises(InputError, match=message):
        albench.select(X, 2, spec, y=masked(Y, 6))
