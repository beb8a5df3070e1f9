import numpy as np
import pytest

import albench
from albench import Draw
from albench.experiment.campaign import BaseCampaign, Problem
from albench_plugins.evaluators import albench_evaluators
from albench_plugins.selectors.auto import Auto
from albench_plugins.selectors.per_cost import PerCost
from albench_plugins.selectors.uncertainty import Entropy, LeastConfidence, Margin
from support import clusters

X, Y = clusters(90)
COSTS = np.random.default_rng(0).uniform(1, 10, (90, 1))


def campaign(selector, costs, X=X, known=9, evaluator="logistic"):
    problem = Problem(X, "classification", capacity=np.ones((1, costs.shape[1])), costs=costs)
    made = BaseCampaign(problem, selector, albench_evaluators()[evaluator](), Draw(0, 0))
    made.record(np.arange(known), np.zeros(known, int), Y[:known])
    return made


@pytest.mark.parametrize(
    ("inner", "evaluator"),
    [(Margin, "logistic"), (Margin, "svm"), (Entropy, "logistic"), (LeastConfidence, "logistic")],
)
def test_rows_come_in_the_order_of_gain_per_cost(inner, evaluator):
    asking = campaign(PerCost(inner()), COSTS, evaluator=evaluator)
    pool = asking.pool
    gains = inner().scores(pool)
    assert np.array_equal(pool.candidates[np.argsort(-gains)[:5]], inner().select(pool, 5))
    expected = pool.candidates[np.argsort(-gains / COSTS[pool.candidates, 0])[:40]]
    assert np.array_equal(asking.questions(40)[0], expected)


def test_equal_costs_change_nothing():
    picks = [
        campaign(each, np.full((90, 1), 3.0)).questions(30)[0] for each in (PerCost(Auto()), Auto())
    ]
    assert np.array_equal(*picks)


@pytest.mark.parametrize("n", [6, 40])
def test_a_batch_stays_spread_out_and_cheap(n):
    group = np.repeat(np.arange(n), 10)
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(n, 20))[group] + 0.02 * rng.normal(size=(len(group), 20))
    costs = np.where(np.arange(len(group)) % 10 < 4, 1.0, 20.0)[:, None]
    picks = campaign(PerCost(Auto()), costs, rows, known=0).questions(n)[0]
    assert len(set(group[picks])) >= 0.9 * n
    assert costs[picks].mean() == 1


def test_the_cheapest_annotator_is_asked():
    annotators = campaign(PerCost(Margin()), COSTS * [3, 1, 2]).questions(10)[1]
    assert set(annotators) == {1}


def test_a_budget_buys_more_labels():
    data = albench.Data(X, Y, costs=COSTS[:, 0])
    spec = "per-cost[selector=margin]"
    results = albench.compare(data, ["margin", spec], budgets="30:120:30", repeats=2, jobs=1)
    bought = results.answers().groupby("selector").size()
    assert bought[spec] > 1.2 * bought["margin"]


def test_a_selector_without_scores_is_refused_before_any_work(cli, tmp_path):
    assert "has no scores" in cli("compare -d iris -s per-cost[selector=coreset]", expect=2).err
    assert not list(tmp_path.iterdir())


def test_a_batch_predicts_the_pool_once(monkeypatch):
    made, asked = campaign(PerCost(Auto()), COSTS), []
    model = type(made.pool.model())
    predict = model.predict_proba
    monkeypatch.setattr(model, "predict_proba", lambda *given: asked.append(1) or predict(*given))
    assert len(made.questions(40)[0]) == 40
    assert len(asked) == 1
