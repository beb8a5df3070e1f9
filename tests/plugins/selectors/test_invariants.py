"""What holds for every built-in selector, beyond the contract that all plugins are checked for."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import albench
from albench.experiment.campaign import BaseCampaign, Problem
from albench.testing import parametrize_with_checks, selectors
from albench.testing.cases import Case
from support import QUICK_SELECTORS, clusters, masked

each_selector = pytest.mark.parametrize("name", QUICK_SELECTORS)


@parametrize_with_checks(
    [*QUICK_SELECTORS, "lapgod[criterion=sandwich]", "alnr[mu=1,lam=0.5,clusters=2,lift=0]"]
)
def test_contract(check):
    check()


@each_selector
@settings(max_examples=8)
@given(st.integers(0, 999), st.integers(1, 30), st.integers(1, 5), st.booleans())
def test_the_contract_holds_on_arbitrary_pools(name, seed, rows, features, coarse):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 3, (rows, features)) * 1.0 if coarse else rng.normal(size=(rows, features))
    known = rng.integers(rows)
    case = Case(X, rng.integers(0, 3, rows), known, rng.integers(1, rows - known + 1))
    plugin = albench.testing.checks_for(name)[0].plugin
    for check in (selectors.determinism, selectors.untouched_input):
        check(plugin, [case])


@each_selector
@pytest.mark.parametrize("withheld", [0.5, 1])
def test_answers_may_be_withheld_or_change(name, withheld):
    (X, y), rng = clusters(40), np.random.default_rng(0)
    selector, model = (albench.testing.checks_for(spec)[0].plugin for spec in (name, "logistic"))
    campaign = BaseCampaign(Problem(X, "classification"), selector, model, albench.Draw(0, 0))
    for _ in range(5):
        rows, annotators = campaign.questions(8)
        campaign.record(rows, annotators, np.where(rng.random(8) < withheld, np.nan, y[rows]))
        for row in campaign.pool.labeled[:1]:
            campaign.record(np.full(2, row), np.zeros(2, int), np.full(2, rng.integers(3)))
    assert selector.asks_again or set(campaign.answers.rows) == set(range(40))


def select(X, n, name, **options):
    """Only auto gets the default model, which is many times slower to refit."""
    return albench.select(X, n, name, evaluator="auto" if name == "auto" else "logistic", **options)


@each_selector
def test_hidden_labels_have_no_effect(name):
    X, y = clusters(80)

    class Fixed(albench.Protocol):
        def split(self, data, draw):
            return albench.Split(np.arange(60), np.arange(60, 80), np.arange(6))

    def picks(labels):
        results = albench.compare(
            (X, labels), name, protocol=Fixed(), budgets=[12], repeats=1, jobs=1
        )
        assert not results.failures
        return results.picks().row.tolist()

    assert picks(y) == picks(np.concatenate([y[:6], (y[6:] + np.arange(74)) % 3]))


@each_selector
@pytest.mark.parametrize("known", [0, 9])
def test_units_do_not_matter(name, known):
    X, y = clusters(120, 6)
    picks = [
        select(factor * X, 10, name, y=masked(y, known)).tolist() for factor in (1, 1000, 1e-3)
    ]
    assert picks[0] == picks[1] == picks[2]


@each_selector
def test_defaults_need_no_scaling_either(name):
    X, _ = clusters(120, 6)
    assert np.array_equal(
        *(albench.select(factor * X, 10, name, scale="none") for factor in (1, 1000))
    )


@each_selector
def test_the_layout_of_the_input_does_not_matter(name):
    rng = np.random.default_rng(0)
    pixels, y = rng.integers(0, 256, (40, 6), np.uint8), masked(np.arange(40) % 3, 6)
    frozen = pixels.astype(float)
    frozen.flags.writeable = False
    layouts = [
        pixels,
        frozen,
        np.asfortranarray(frozen),
        sparse.csr_matrix(pixels),
        pixels.reshape(40, 2, 3),
        pixels.tolist(),
        pd.DataFrame(pixels, index=rng.integers(0, 5, 40)),
    ]
    assert len({tuple(select(X, 5, name, y=y, scale="global")) for X in layouts}) == 1
    assert np.array_equal(frozen, pixels)


@each_selector
def test_ties_do_not_favour_the_top_rows(name):
    y = ["a", "b", *[None] * 38]
    firsts = np.ravel([select(np.eye(40), 3, name, y=y, seed=seed) for seed in range(8)])
    if name == "activelab":  # it first asks about the two labelled rows again
        firsts = np.ravel([select(np.eye(40), 5, name, y=y, seed=k)[2:] for k in range(8)])
    assert 12 < np.mean(firsts) < 29
    assert len(np.unique(firsts)) > 10
