from dataclasses import dataclass

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

import albench
from albench import numerics
from albench.experiment.campaign import BaseCampaign, Problem
from albench_plugins import stops
from support import clusters

ROWS = 200


@dataclass
class Scripted(albench.Evaluator):
    """Whatever its labels, the model gives the probabilities that the test has set."""

    chances: np.ndarray = None

    def build(self, task, seed):
        return self

    def fit(self, X, y):
        return self

    def predict(self, X):
        return self.predict_proba(X).argmax(axis=1)

    def predict_proba(self, X):
        chances = self.chances[X[:, 0].astype(int)]
        return np.column_stack([1 - chances, chances])


def campaign_of(model=None, start=(0, 1)):
    problem = Problem(np.arange(ROWS, dtype=float)[:, None], "classification", 2, positive=1)
    campaign = BaseCampaign(problem, None, model, albench.Draw(0, 0))
    return tell(campaign, start)


def tell(campaign, labels):
    rows = campaign.pool.candidates[: len(labels)]
    campaign.record(rows, np.zeros(len(rows), int), np.array(labels, float))
    return campaign


def verdicts(rule, predictions, label=0):
    campaign, said = campaign_of(model := Scripted()), []
    for model.chances in predictions:
        said.append(rule.should_stop(tell(campaign, [label]).pool))
    return said


def flipped(*rows):
    return (np.arange(ROWS) % 2 != np.isin(np.arange(ROWS), rows)).astype(float)


def test_kappa_is_scikit_learns():
    first, second = np.random.default_rng(0).choice([2, 5, 9], (2, 50), p=[0.7, 0.2, 0.1])
    assert numerics.cohens_kappa(first, second) == pytest.approx(cohen_kappa_score(first, second))


def test_predictions_must_be_stable_for_three_rounds_on_average():
    # The kappas are 0.9, 1, 1, 0.98 and 1.
    predictions = [flipped(*range(10)), *[flipped()] * 3, *[flipped(50, 51)] * 2]
    assert verdicts(stops.StabilisingPredictions(), predictions) == [False] * 4 + [True] * 2


def test_a_model_that_says_one_class_is_not_stable():
    assert not any(verdicts(stops.StabilisingPredictions(), [np.zeros(ROWS)] * 6))


def test_only_unlabelled_rows_count_as_changes():
    predictions = [flipped(), flipped(50), flipped(50, 0)]
    assert verdicts(stops.ClassificationChange(), predictions) == [False, False, True]


@pytest.mark.parametrize("rule", [stops.StabilisingPredictions, stops.ClassificationChange])
def test_abstentions_are_no_sign_of_stability(rule):
    assert not any(verdicts(rule(), [flipped()] * 6, label=np.nan))


def test_uncertainty_is_the_mean_entropy_of_unlabelled_rows():
    # The entropies are 0.0144 and 0.0079.
    predictions = [np.where(np.arange(ROWS) < 3, 0.5, chance) for chance in (0.002, 0.001)]
    assert verdicts(stops.OverallUncertainty(), predictions) == [False, True]


@pytest.mark.parametrize(("strict", "unread"), [(False, 9), (True, 3)])
def test_the_recall_test_fires_when_a_last_positive_would_have_shown(strict, unread):
    # With five found, one more breaks the target. Its p-value is unread / 194.
    campaign, rule = tell(campaign_of(), [1] * 4), stops.RecallTest(strict=strict)
    while not rule.should_stop(tell(campaign, [0]).pool):
        pass
    assert len(campaign.pool.candidates) == unread


@pytest.mark.parametrize("rounds", [[[1] + [0] * 198], [[1], [0] + [np.nan] * 197]])
def test_neither_starting_labels_nor_abstentions_are_evidence_of_recall(rounds):
    campaign = campaign_of(start=rounds[0])
    for labels in rounds[1:]:
        tell(campaign, labels)
    assert not stops.RecallTest().should_stop(campaign.pool)
    assert stops.RecallTest().should_stop(tell(campaign, [0]).pool)  # nothing is left


def test_a_study_records_where_each_rule_fires():
    X, y = clusters(300, classes=2)
    names = [
        "stabilising-predictions",
        "classification-change",
        "overall-uncertainty[threshold=0.2]",
    ]
    results = albench.compare(
        (X + 3 * y[:, None], y), "random", stop=names, budgets="10:100:10", repeats=1, jobs=1
    )
    (outcome,) = [cell.outcome for cell in results.run.cells if cell.selector]
    assert len(outcome.stops) == 3
    assert all(stop.scores["accuracy"] > 0.9 for stop in outcome.stops.values())
